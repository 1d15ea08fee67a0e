"""The schema. Columns are named after the fields of the records in `core`."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData(
    naming_convention={"pk": "%(table_name)s_key", "fk": "%(table_name)s_%(column_0_name)s_exists"}
)


def columns(kind: Any, *names: str) -> list[Column[Any]]:
    """Columns of one type. A name that ends in `?` may be null."""
    return [Column(name.rstrip("?"), kind, nullable=name.endswith("?")) for name in names]


def json_columns(*names: str) -> list[Column[Any]]:
    """JSON kept as text, byte for byte, on every database."""
    return [
        Column(name.rstrip("?"), Text, nullable=name.endswith("?"), info={"json": True}) for name in names
    ]


def thread_column(*, key: bool = False) -> Column[str]:
    return Column(
        "thread_id", Text, ForeignKey("threads.id", ondelete="CASCADE"), primary_key=key, nullable=False
    )


def tenant_column() -> Column[str]:
    return Column("tenant", Text, nullable=False, server_default="")


def stored_column() -> Column[int]:
    """The bytes of a thread or a file that count toward its owner's quota."""
    return Column("stored", BigInteger, nullable=False, server_default="0")


def cost_columns() -> list[Column[Any]]:
    return [
        Column("dollars", Float, nullable=False, server_default="0"),
        Column("unpriced", BigInteger, nullable=False, server_default="0"),
    ]


_BELOW = text("root IS NOT NULL")
LISTED, HIDDEN = text("root IS NULL AND NOT hidden"), text("hidden")
"""The threads that users see, and those of direct calls. A query repeats these words to use their indexes."""
_RUNNING = text("status = 'running' AND root IS NULL")
threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    *columns(Text, "agent", "owner", "title", "status", "run?", "last_run?"),
    Column("root", Text, ForeignKey("threads.id", ondelete="CASCADE")),
    *columns(Boolean, "archived", "objective"),
    *columns(BigInteger, "created_at", "updated_at", "epoch", "leaf", "counter", "seq", "floor"),
    *columns(BigInteger, "restored_at?"),
    stored_column(),
    *cost_columns(),
    *json_columns("actor", "tally?", "grants", "usage", "setup"),
    *(
        Column(name, BigInteger, nullable=False, server_default="0")
        for name in ("state_version", "state_seen", "interrupt_clock", "uncounted")
    ),
    tenant_column(),
    Index(
        "threads_by_time",
        "tenant",
        "archived",
        "updated_at",
        "id",
        sqlite_where=LISTED,
        postgresql_where=LISTED,
    ),
    Index("running_threads", "owner", "status", sqlite_where=_RUNNING, postgresql_where=_RUNNING),
    Index(
        "threads_by_owner",
        "owner",
        "archived",
        "updated_at",
        "id",
        sqlite_where=LISTED,
        postgresql_where=LISTED,
    ),
    Column("has_background", Boolean, nullable=False, server_default=false()),
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Index("hidden_threads", "updated_at", sqlite_where=HIDDEN, postgresql_where=HIDDEN),
    Index("threads_by_root", "root", sqlite_where=_BELOW, postgresql_where=_BELOW),
)

# `data` is the whole state or a patch to the version before. `seq` is the thread's last event before the change.
states = Table(
    "states",
    metadata,
    thread_column(key=True),
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    *columns(BigInteger, "seq", "size"),
    *columns(Boolean, "whole"),
    *columns(Text, "sent?", "data"),
)

setup_parts = Table(
    "setup_parts",
    metadata,
    thread_column(key=True),
    Column("name", Text, primary_key=True),
    *columns(BigInteger, "size"),
    *columns(Text, "data"),
)


def _node_columns() -> list[Column[Any]]:
    return [
        thread_column(key=True),
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        *columns(BigInteger, "parent", "created_at"),
        *columns(Text, "id", "role", "digest"),
        *columns(Boolean, "via_agui", "failed", "wake"),
        *columns(Text, "summary?", "author?"),
        *json_columns("data", "hidden?"),
    ]


messages = Table("messages", metadata, *_node_columns(), Index("messages_by_id", "thread_id", "id"))
inbox = Table(
    "inbox",
    metadata,
    *_node_columns(),
    Index("inbox_by_id", "thread_id", "id"),
    Index("inbox_by_role", "thread_id", "role", "key"),
)

briefings = Table(
    "briefings",
    metadata,
    thread_column(key=True),
    Column("node", BigInteger, primary_key=True, autoincrement=False),
    *columns(Boolean, "whole", "nudge"),
    *json_columns("facts", "removed"),
)

remote_threads = Table(
    "remote_threads",
    metadata,
    thread_column(key=True),
    *columns(Text, "remote_id", "dialect", "run", "transcript?"),
    *columns(BigInteger, "mark", "started_at", "leaf?"),
    *json_columns("waiting"),
)

_LIVE = text("status = 'live'")
runs = Table(
    "runs",
    metadata,
    Column("key", Text, primary_key=True),
    thread_column(),
    *columns(Text, "id", "via", "fingerprint", "status"),
    *columns(Boolean, "legacy", "resumes", "settled", "reply", "stop", "resync"),
    *columns(BigInteger, "position", "created_at", "claimed", "takeovers", "turns", "tokens"),
    *columns(BigInteger, "first_seq", "base_seq"),
    Column("vouched_at", BigInteger, nullable=False, server_default="0"),
    Column("first_key", BigInteger, nullable=False, server_default="0"),
    Column("timeline", Text, nullable=False, server_default=""),
    *columns(Float, "cost"),
    *cost_columns(),
    *columns(Text, "terminal?"),
    *json_columns("user", "usage", "problems", "base?", "request?"),
    UniqueConstraint("thread_id", "id", name="one_run_for_each_id"),
    Index(
        "one_live_run_for_each_thread", "thread_id", unique=True, sqlite_where=_LIVE, postgresql_where=_LIVE
    ),
    Index("runs_by_status", "thread_id", "status", "position"),
)

timeline_parts = Table(
    "timeline_parts",
    metadata,
    thread_column(key=True),
    Column("run", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    *columns(Text, "timeline"),
)

prompts = Table(
    "prompts",
    metadata,
    thread_column(key=True),
    Column("id", Text, primary_key=True),
    *columns(BigInteger, "number", "at", "size"),
    *columns(Text, "run", "model", "format"),
    *columns(LargeBinary, "data"),
)

events = Table(
    "events",
    metadata,
    thread_column(key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    *columns(Text, "run", "type", "data"),
    sqlite_with_rowid=False,
)

_DUE = text("due IS NOT NULL")
calls = Table(
    "calls",
    metadata,
    Column("id", Text, primary_key=True),
    thread_column(),
    *columns(BigInteger, "node", "position", "restored_at?"),
    *columns(Text, "name", "state", "signature", "effect", "interrupt_id?"),
    *columns(Boolean, "open", "edited"),
    *json_columns("requester", "requirement?", "predicted?", "args"),
    *columns(BigInteger, "due?"),
    *json_columns("handover?", "remote?", "inquiry?"),
    *json_columns("callbacks?"),
    Column("background", Boolean, nullable=False, server_default=false()),
    Index("calls_by_thread", "thread_id", "open"),
    Index("calls_by_due", "due", sqlite_where=_DUE, postgresql_where=_DUE),
)

joins = Table(
    "joins",
    metadata,
    Column("key", Text, primary_key=True),
    thread_column(),
    *columns(BigInteger, "replayed_until?"),
    Index("joins_by_thread", "thread_id"),
)

# These rows outlive their thread, and hold no arguments.
recent_calls = Table(
    "recent_calls",
    metadata,
    Column("call_id", Text, primary_key=True),
    *columns(Text, "fingerprint", "status"),
    *columns(BigInteger, "at"),
    Index("recent_calls_by_fingerprint", "fingerprint", "at"),
)

_OPEN = text("status = 'open'")
NOTICED = text("status = 'open' AND notice_at IS NOT NULL")
FOR_SEVERAL = text("status = 'open' AND substr(role, 1, 1) = '['")
"""The interrupts that any of several roles may answer."""
interrupts = Table(
    "interrupts",
    metadata,
    Column("id", Text, primary_key=True),
    thread_column(),
    *columns(Text, "call_id", "agent", "owner", "requester", "tool", "role", "kind", "status"),
    *columns(BigInteger, "created_at", "deadline?"),
    *columns(Text, "root?", "subagent?", "superseded_by?", "edited_by?"),
    Column("opened", BigInteger, nullable=False, server_default="0"),
    *columns(BigInteger, "closed?"),
    Column("voted", Text, nullable=False, server_default="[]", info={"json": True}),
    Index("interrupts_by_root", "root", "status", sqlite_where=_BELOW, postgresql_where=_BELOW),
    *json_columns("votes", "answer?", "requirement", "args", "parameters", "args_before?"),
    tenant_column(),
    *columns(BigInteger, "notice_at?"),
    Column("background", Boolean, nullable=False, server_default=false()),
    Index("open_interrupts_by_notice", "notice_at", sqlite_where=NOTICED, postgresql_where=NOTICED),
    Index(
        "open_interrupts_by_roles", "tenant", "role", sqlite_where=FOR_SEVERAL, postgresql_where=FOR_SEVERAL
    ),
    Index("interrupts_by_thread", "thread_id", "status"),
    *(
        Index(f"open_interrupts_by_{name}", *names, sqlite_where=_OPEN, postgresql_where=_OPEN)
        for name, names in {
            "created_at": ("tenant", "created_at", "id"),
            "role": ("tenant", "role", "created_at", "id"),
            "owner": ("owner", "created_at", "id"),
            "deadline": ("deadline",),
        }.items()
    ),
    Index(
        "one_open_interrupt_for_each_call", "call_id", unique=True, sqlite_where=_OPEN, postgresql_where=_OPEN
    ),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Text, ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
    *columns(Text, "root", "supervisor", "call_id", "name", "agent", "status", "announced?"),
    *columns(BigInteger, "position", "number", "depth", "unmet", "attempt", "created_at", "updated_at"),
    *columns(Boolean, "busy", "active", "settled", "told", "guarded", "invoked"),
    *columns(Text, "goal", "result?", "error?"),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("typed", "uncertain")),
    Column("carried_out", Text, nullable=False, server_default="[]", info={"json": True}),
    Column("undone", Text, nullable=False, server_default="{}", info={"json": True}),
    *json_columns("after", "dependants", "unsaid", "directives", "interrupts"),
    Column("answered", Boolean, nullable=False, server_default=false()),
    Index("answered_tasks", "root", "answered", "number"),
    Index("tasks_by_status", "root", "status", "unmet", "busy", "number"),
    Index("tasks_at_work", "root", "active"),
    Index("tasks_by_supervisor", "supervisor", "settled"),
    Index("tasks_by_call", "call_id"),
)

attachments = Table(
    "attachments",
    metadata,
    Column("id", Text, primary_key=True),
    *columns(Text, "owner", "filename", "media_type", "problem?", "note?"),
    *columns(BigInteger, "size", "pages?", "keep_until?"),
    *columns(Boolean, "as_media"),
    stored_column(),
    Column("reader", BigInteger, nullable=False, server_default="0"),
    *columns(Text, "link_key?"),
    Index("attachments_by_owner", "owner", "keep_until"),
    Index("attachments_by_expiry", "keep_until"),
)

# Apart, because SQLite writes a whole row again to change one column.
attachment_contents = Table(
    "attachment_contents",
    metadata,
    Column("id", Text, ForeignKey("attachments.id", ondelete="CASCADE"), primary_key=True),
    *columns(Text, "text"),
    *columns(LargeBinary, "data"),
)

attachment_pictures = Table(
    "attachment_pictures",
    metadata,
    Column("id", Text, ForeignKey("attachments.id", ondelete="CASCADE"), primary_key=True),
    Column("page", BigInteger, primary_key=True, autoincrement=False),
    *columns(LargeBinary, "data"),
)

thread_attachments = Table(
    "thread_attachments",
    metadata,
    thread_column(key=True),
    Column("attachment_id", Text, ForeignKey("attachments.id"), primary_key=True),
    *columns(Text, "filename"),
    *columns(BigInteger, "position"),
    Index("threads_by_attachment", "attachment_id"),
)

_AUTHORED = text("author IS NOT NULL")
documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread_id", Text, ForeignKey("threads.id", ondelete="CASCADE")),
    *columns(Text, "agent", "owner?", "title"),
    *columns(BigInteger, "length", "created_at", "updated_at"),
    *columns(Text, "content"),
    tenant_column(),
    *columns(Text, "author?"),
    Index("documents_by_author", "author", sqlite_where=_AUTHORED, postgresql_where=_AUTHORED),
    Index("documents_by_time", "tenant", "updated_at", "id"),
    Index("documents_by_agent", "tenant", "agent", "updated_at", "id"),
    *(Index(f"documents_by_{name}", name, "updated_at", "id") for name in ("owner", "thread_id")),
)

# The migration derives each database's full-text index from `heading` and `words`, with `tenant` on PostgreSQL
# and `prefix` on SQLite.
passages = Table(
    "passages",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), nullable=False),
    *columns(Text, "agent", "thread_id?", "owner?"),
    *columns(BigInteger, "start"),
    *columns(Text, "text", "heading", "words"),
    tenant_column(),
    Column("prefix", Text, nullable=False, server_default=""),
    Index("passages_by_document", "document_id"),
)

notes = Table(
    "notes",
    metadata,
    Column("id", Text, primary_key=True),
    *columns(Text, "owner", "agent", "text"),
    *columns(BigInteger, "created_at"),
    tenant_column(),
    Index("notes_by_owner", "owner", "agent"),
)

feedback = Table(
    "feedback",
    metadata,
    thread_column(key=True),
    *(Column(name, Text, primary_key=True) for name in ("user", "message_id")),
    *columns(Text, "id", "agent", "rating", "run_id?", "comment?"),
    *columns(BigInteger, "answer", "updated_at", "question?"),
    tenant_column(),
    Index("feedback_by_time", "tenant", "updated_at", "id"),
    *(Index(f"feedback_by_{name}", "tenant", name, "updated_at", "id") for name in ("rating", "agent")),
    Index("feedback_by_user", "user", "thread_id"),
)

_DECISION = text("action = 'decision'")
NEW_ARGS, BY_OTHERS = text("new_args"), text('"user" <> owner')
ERASABLE = text("(args IS NOT NULL OR words IS NOT NULL)")
# No foreign key: the trail outlives its thread. `args` and `words` can be erased, and no other change is possible.
# Only an entry with `new_args` stores arguments. The call's later entries share them.
audit = Table(
    "audit",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    *columns(BigInteger, "at"),
    *columns(Text, "thread_id", "run_id?", "agent", "owner", "call_id?", "tool?", "action", "user?"),
    *columns(Text, "root_agent?"),
    *json_columns("args?", "detail?", "words?"),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("new_args", "erased")),
    Index("audit_arguments", "call_id", "id", sqlite_where=NEW_ARGS, postgresql_where=NEW_ARGS),
    Index("audit_by_others", "user", "thread_id", sqlite_where=BY_OTHERS, postgresql_where=BY_OTHERS),
    Index("erasable_audit", "at", sqlite_where=ERASABLE, postgresql_where=ERASABLE),
    tenant_column(),
    # A filter by time reads this index too. One of its own would cost every run another write.
    Index("audit_by_tenant", "tenant", "id", "at"),
    Index("audit_by_thread", "thread_id", "id"),
    Index("audit_by_owner", "owner", "id"),
    *(
        Index(f"decisions_by_{name}", name, "id", sqlite_where=_DECISION, postgresql_where=_DECISION)
        for name in ("user", "call_id")
    ),
)

# Rows are only added, so no run waits for another. They hold no words, and outlive their thread and their user.
spending = Table(
    "spending",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    *columns(Text, "owner", "agent"),
    *columns(BigInteger, "at", "runs", "input_tokens", "output_tokens"),
    *cost_columns(),
    tenant_column(),
    *(Index(f"spending_by_{name}", name, "at") for name in ("tenant", "owner")),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    *columns(Text, "target", "body"),
    *columns(BigInteger, "created_at", "due", "attempts"),
    Column("owner", Text, nullable=False, server_default=""),
    Index("outbox_by_due", "target", "due", "id"),
    Index("outbox_by_owner", "owner"),
    Column("topic", Text, nullable=False, server_default=""),
    Column("position", BigInteger, nullable=False, server_default="0"),
    Index("outbox_by_topic", "target", "topic", "position"),
)

# No foreign key: a card must still be found, and be emptied, once its thread has been deleted.
slack_cards = Table(
    "slack_cards",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("call_id", "interrupt_id", "channel")),
    *columns(Text, "owner", "channel_id", "ts", "shown"),
    tenant_column(),
    Index("slack_cards_by_owner", "owner"),
)

answer_links = Table(
    "answer_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    *columns(Text, "interrupt_id", "owner", "address_hash"),
    *columns(BigInteger, "expires"),
    tenant_column(),
    Index("answer_links_by_owner", "owner", "interrupt_id"),
    Index("answer_links_by_expiry", "expires"),
)

# The users whose erasure has begun and is not finished, each with the operator who asked for it.
erasures = Table(
    "erasures",
    metadata,
    Column("owner", Text, primary_key=True),
    *columns(BigInteger, "at"),
    *json_columns("operator"),
)

jobs = Table(
    "jobs",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("name", "version")),
    *columns(BigInteger, "due?"),
    *json_columns("progress"),
)

restores = Table(
    "restores",
    metadata,
    Column("at", BigInteger, primary_key=True, autoincrement=False),
    *columns(Text, "cause"),
    *columns(Boolean, "settled"),
)

# PostgreSQL's identifiers for the place where the data was last served. It stays empty on SQLite.
location = Table("agui_location", metadata, Column("name", Text, primary_key=True), *columns(Text, "value"))

storage = Table(
    "storage",
    metadata,
    Column("account", Text, primary_key=True),
    Column("part", BigInteger, primary_key=True, autoincrement=False),
    *columns(BigInteger, "bytes"),
    sqlite_with_rowid=False,
)

# The last write by which a process showed that it is ready.
probes = Table(
    "probes",
    metadata,
    Column("at", BigInteger, primary_key=True, autoincrement=False),
    *columns(Text, "filler"),
)

rates = Table(
    "rates", metadata, Column("name", Text, primary_key=True), *columns(BigInteger, "until", "used")
)

# `id` is a fingerprint of the browser's cookie, so a copy of the database signs nobody in.
sessions = Table(
    "browser_sessions",
    metadata,
    Column("id", Text, primary_key=True),
    *columns(Text, "owner"),
    *columns(BigInteger, "until"),
    *json_columns("user"),
    Index("browser_sessions_by_owner", "owner"),
    Index("browser_sessions_by_expiry", "until"),
)
