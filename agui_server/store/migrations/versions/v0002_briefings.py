"""Adds the briefings that a thread's model has been given, and typed results for tasks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "briefings",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("node", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("nudge", sa.Boolean(), nullable=False),
        sa.Column("facts", sa.Text(), nullable=False),
        sa.Column("removed", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("briefings_thread_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread_id", "node", name=op.f("briefings_key")),
    )
    op.add_column("tasks", sa.Column("typed", sa.Boolean(), nullable=False, server_default=sa.false()))
