"""The third format. Each function below makes the tables of one feature."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_tenants()


def _add_tenants() -> None:
    """All that is stored so far goes to the default tenant, whose name is empty and whose keys are plain ids."""
    for table in ("threads", "interrupts", "documents", "passages", "audit"):
        op.add_column(table, sa.Column("tenant", sa.Text(), nullable=False, server_default=""))
    for name, table, columns, where in (
        ("threads_by_time", "threads", ["archived", "updated_at"], sa.text("root IS NULL")),
        ("open_interrupts_by_created_at", "interrupts", ["created_at"], sa.text("status = 'open'")),
        ("open_interrupts_by_role", "interrupts", ["role", "created_at"], sa.text("status = 'open'")),
        ("documents_by_time", "documents", ["updated_at"], None),
        ("documents_by_agent", "documents", ["agent", "updated_at"], None),
    ):
        op.drop_index(name, table)
        op.create_index(name, table, ["tenant", *columns, "id"], sqlite_where=where, postgresql_where=where)
    named = sa.text("tenant <> ''")
    op.create_index("audit_by_tenant", "audit", ["tenant", "id"], sqlite_where=named, postgresql_where=named)
