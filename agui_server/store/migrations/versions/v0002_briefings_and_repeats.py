"""Adds a model's briefings, the last day's calls, typed and uncertain tasks, the history of an edit, and restores."""

import json

import sqlalchemy as sa
from alembic import op

from agui_server.core.base.ids import now
from agui_server.core.calls.repeats import DAY_MS, fingerprint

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
    for name in ("typed", "uncertain"):
        op.add_column("tasks", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("superseded_by", "edited_by", "args_before"):
        op.add_column("interrupts", sa.Column(name, sa.Text(), nullable=True))
    recent = op.create_table(
        "recent_calls",
        sa.Column("call_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("call_id", name=op.f("recent_calls_key")),
    )
    op.create_index("recent_calls_by_fingerprint", "recent_calls", ["fingerprint", "at"])
    op.bulk_insert(recent, _recent_calls())
    for table in ("threads", "calls"):
        op.add_column(table, sa.Column("restored_at", sa.BigInteger(), nullable=True))
    op.create_table(
        "restores",
        sa.Column("at", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("at", name=op.f("restores_key")),
    )
    op.create_table(
        "agui_location",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("agui_location_key")),
    )


def _recent_calls() -> list[dict[str, object]]:
    """The calls of the last day that had an effect, so that a repeat is named from the first start on."""
    found = op.get_bind().execute(
        sa.text(
            """
            SELECT calls.id, requester, name, calls.args, state, effect, max(audit.at)
            FROM audit JOIN calls ON calls.id = audit.call_id
            WHERE audit.at > :since AND action = 'started' AND effect != 'none'
            GROUP BY calls.id
            """
        ).bindparams(sa.bindparam("since", now() - DAY_MS, sa.BigInteger))
    )
    return [
        {
            "call_id": call_id,
            "fingerprint": fingerprint(json.loads(requester)["id"], tool, json.loads(args)),
            "status": "unknown" if effect == "maybe" else state,
            "at": at,
        }
        for call_id, requester, tool, args, state, effect, at in found
    ]
