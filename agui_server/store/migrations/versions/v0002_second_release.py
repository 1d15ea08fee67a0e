"""Adds briefings, recent calls, typed and uncertain tasks, edits, restores, quotas and better readings of files."""

import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

from agui_server.core.base.ids import is_guest_id, now
from agui_server.core.calls.repeats import DAY_MS, fingerprint
from agui_server.core.content.documents import indexed_words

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
    _add_root_agents()
    _give_threads_back()
    _add_readings()
    _index_again()
    if op.get_bind().dialect.name == "postgresql":
        # One statement updates the rows of all streaming threads. With room for that on their pages, no index changes.
        op.execute("ALTER TABLE threads SET (fillfactor = 40)")
    _count_storage()
    _move_states()
    op.create_table(
        "setup_parts",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("setup_parts_thread_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread_id", "name", name=op.f("setup_parts_key")),
    )
    for table, name in (("threads", "interrupt_clock"), ("interrupts", "opened")):
        op.add_column(table, sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("interrupts", sa.Column("closed", sa.BigInteger(), nullable=True))
    op.add_column("interrupts", sa.Column("voted", sa.Text(), nullable=False, server_default="[]"))
    op.create_index("inbox_by_id", "inbox", ["thread_id", "id"])
    op.create_index("inbox_by_role", "inbox", ["thread_id", "role", "key"])


def _count_storage() -> None:
    """Count what each thread and each file holds already, and add that up for each user and for all guests."""
    accounts = op.create_table(
        "storage",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("part", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("bytes", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("account", "part", name=op.f("storage_key")),
        sqlite_with_rowid=False,
    )
    for table in ("threads", "attachments"):
        op.add_column(table, sa.Column("stored", sa.BigInteger(), nullable=False, server_default="0"))
    size = (
        "length(CAST({} AS BLOB))"
        if op.get_bind().dialect.name == "sqlite"
        else "CAST(octet_length({}) AS BIGINT)"
    )
    rows = {table: f"100 + {size.format('data')}" for table in ("messages", "inbox", "events")}
    rows["documents"] = f"1000 + 3 * {size.format('content')}"
    held = (
        f"(SELECT coalesce(sum({each}), 0) FROM {table} WHERE thread_id = threads.id)"
        for table, each in rows.items()
    )
    op.execute(f"UPDATE threads SET stored = {' + '.join([*map(size.format, ('state', 'setup')), *held])}")
    text = f"SELECT {size.format('text')} FROM attachment_contents WHERE id = attachments.id"
    op.execute(f"UPDATE attachments SET stored = size + coalesce(({text}), 0)")
    used: Counter[str] = Counter()
    for table, counted in (("threads", "(stored + 8191) / 8192 * 8192"), ("attachments", "stored")):
        for owner, total in op.get_bind().execute(
            sa.text(f"SELECT owner, sum({counted}) FROM {table} GROUP BY owner")
        ):
            used.update(dict.fromkeys((owner, "") if is_guest_id(owner) else (owner,), int(total)))
    op.bulk_insert(accounts, [{"account": name, "part": 0, "bytes": total} for name, total in used.items()])


def _add_root_agents() -> None:
    """A task's entries always follow one of its root thread's own, which names the agent."""
    op.add_column("audit", sa.Column("root_agent", sa.Text(), nullable=True))
    if op.get_bind().dialect.name == "sqlite":
        guard = sa.text("SELECT sql FROM sqlite_master WHERE name = 'audit_refuses_update'")
        lift, restore = "DROP TRIGGER audit_refuses_update", op.get_bind().execute(guard).scalar_one()
    else:
        lift, restore = (
            f"ALTER TABLE audit {verb} TRIGGER audit_refuses_changes" for verb in ("DISABLE", "ENABLE")
        )
    op.execute(lift)
    op.execute(
        """
        UPDATE audit SET root_agent = (
            SELECT own.agent FROM audit own
            WHERE own.thread_id = audit.thread_id AND own.id < audit.id
            AND coalesce(own.detail, '') NOT LIKE '%"taskId"%'
            ORDER BY own.id DESC LIMIT 1
        )
        WHERE detail LIKE '%"taskId"%'
        """
    )
    op.execute(restore)


def _give_threads_back() -> None:
    """A thread in which an operator wrote last acted with their rights. Make it act for its owner again."""
    run = op.get_bind().execute
    steered = "root IS NULL AND id IN (SELECT thread_id FROM audit WHERE action = 'steered')"
    senders = sa.text('SELECT "user" FROM runs WHERE thread_id = :id ORDER BY position DESC')
    for thread_id, owner, actor in run(
        sa.text(f"SELECT id, owner, actor FROM threads WHERE {steered}")
    ).all():
        if json.loads(actor)["id"] != owner:
            users = run(senders, {"id": thread_id}).scalars().all()
            own = next((each for each in users if json.loads(each)["id"] == owner), json.dumps({"id": owner}))
            run(sa.text("UPDATE threads SET actor = :actor WHERE id = :id"), {"actor": own, "id": thread_id})


def _add_readings() -> None:
    """Files that are stored already get the reader 0, so each is read again when it is next attached."""
    op.add_column("attachments", sa.Column("note", sa.Text(), nullable=True))
    op.add_column("attachments", sa.Column("reader", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "attachment_pictures",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("page", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["id"], ["attachments.id"], name=op.f("attachment_pictures_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", "page", name=op.f("attachment_pictures_key")),
    )


def _index_again() -> None:
    """Passages in scripts without spaces, or with attached articles, are found by other words than before."""
    numbers = [sa.column(name, sa.BigInteger) for name in ("id", "start")]
    texts = [
        sa.column(name, sa.Text)
        for name in ("document_id", "agent", "thread_id", "owner", "text", "heading", "words")
    ]
    passages = sa.table("passages", *numbers, *texts)
    documents = sa.table("documents", sa.column("id"), sa.column("title"))
    batch = (
        sa.select(passages, documents.c.title)
        .join_from(passages, documents, documents.c.id == passages.c.document_id)
        .order_by(passages.c.id)
        .limit(500)
    )
    connection, last = op.get_bind(), -1
    while rows := connection.execute(batch.where(passages.c.id > last)).mappings().all():
        last = rows[-1]["id"]
        for row in (row for row in rows if not (row["title"] + row["text"]).isascii()):
            old = {column.name: row[column.name] for column in passages.columns}
            new = old | {"heading": indexed_words(row["title"]), "words": indexed_words(row["text"])}
            if new != old:
                # SQLite's index follows insertions and deletions, but no updates.
                connection.execute(passages.delete().where(passages.c.id == row["id"]))
                connection.execute(passages.insert().values(new))


def _move_states() -> None:
    """Make each thread's state its first version. A task's copy is dropped, since its root holds all its changes."""
    op.create_table(
        "states",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("sent", sa.Text(), nullable=True),
        sa.Column("data", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("states_thread_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread_id", "version", name=op.f("states_key")),
    )
    op.execute(
        "INSERT INTO states (thread_id, version, seq, size, whole, data) "
        "SELECT id, 1, seq, length(state), true, state FROM threads WHERE root IS NULL AND state != '{}'"
    )
    op.drop_column("threads", "state")
    for name in ("state_version", "state_seen"):
        op.add_column("threads", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.execute(
        "UPDATE threads SET state_version = 1, state_seen = 1 "
        "WHERE coalesce(root, id) IN (SELECT thread_id FROM states)"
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
