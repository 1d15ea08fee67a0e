"""The third format. Each function below makes the tables of one feature."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
