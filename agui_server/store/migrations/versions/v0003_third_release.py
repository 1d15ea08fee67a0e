"""The third format. Each function below makes the tables of one feature."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_tenants()
    _search_by_tenant()
    _add_fates()
    _add_remote_agents()
    _add_signs_of_life()
    _add_answered_tasks()
    _add_direct_calls()
    _index_decisions()
    _add_task_outcomes()
    _add_link_keys()
    _add_channels()
    op.add_column("calls", sa.Column("inquiry", sa.Text()))
    _make_users_erasable()
    _add_costs()
    _add_notes()
    _add_feedback()
    _add_browser_sessions()
    _add_timers()
    _add_document_authors()
    _add_timelines()
    # Keep this last, so that it counts what the others have stored.
    _recount_storage()


def _add_document_authors() -> None:
    """Nothing says who added the documents that are stored already."""
    op.add_column("documents", sa.Column("author", sa.Text()))
    only = sa.text("author IS NOT NULL")
    op.create_index("documents_by_author", "documents", ["author"], sqlite_where=only, postgresql_where=only)


def _add_timers() -> None:
    """Add reminders, either-of roles, calls in the background, callbacks and schedules."""
    for table, name in (("threads", "has_background"), ("calls", "background"), ("interrupts", "background")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("calls", sa.Column("callbacks", sa.Text()))
    op.add_column("interrupts", sa.Column("notice_at", sa.BigInteger()))
    for name, columns, condition in (
        ("open_interrupts_by_notice", ["notice_at"], "notice_at IS NOT NULL"),
        ("open_interrupts_by_roles", ["tenant", "role"], "substr(role, 1, 1) = '['"),
    ):
        where = sa.text(f"status = 'open' AND {condition}")
        op.create_index(name, "interrupts", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "jobs",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "version")),
        sa.Column("due", sa.BigInteger()),
        sa.Column("progress", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", "version", name=op.f("jobs_key")),
    )


def _add_feedback() -> None:
    required = ("thread_id", "user", "message_id", "id", "agent", "rating")
    op.create_table(
        "feedback",
        *(sa.Column(name, sa.Text(), nullable=False) for name in required),
        *(sa.Column(name, sa.Text()) for name in ("run_id", "comment")),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("answer", "updated_at")),
        sa.Column("question", sa.BigInteger()),
        sa.Column("tenant", sa.Text(), nullable=False, server_default=""),
        sa.PrimaryKeyConstraint("thread_id", "user", "message_id", name="feedback_key"),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name="feedback_thread_id_exists", ondelete="CASCADE"
        ),
    )
    op.create_index("feedback_by_time", "feedback", ["tenant", "updated_at", "id"])
    for name in ("rating", "agent"):
        op.create_index(f"feedback_by_{name}", "feedback", ["tenant", name, "updated_at", "id"])
    op.create_index("feedback_by_user", "feedback", ["user", "thread_id"])


def _add_timelines() -> None:
    """Add runs' timelines, recorded prompts and each thread's last run. The runs so far have no marks."""
    op.add_column("threads", sa.Column("last_run", sa.Text()))
    op.add_column("runs", sa.Column("first_key", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("timeline", sa.Text(), nullable=False, server_default=""))
    text, number = sa.Text(), sa.BigInteger()
    tables: dict[str, tuple[list[str], dict[str, Any]]] = {
        "timeline_parts": (["run", "number"], {"run": text, "number": number, "timeline": text}),
        "prompts": (
            ["id"],
            {"id": text, "number": number, "at": number, "size": number}
            | {"run": text, "model": text, "format": text, "data": sa.LargeBinary()},
        ),
    }
    for table, (key, columns) in tables.items():
        op.create_table(
            table,
            sa.Column("thread_id", text, nullable=False),
            *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()),
            sa.PrimaryKeyConstraint("thread_id", *key, name=f"{table}_key"),
            sa.ForeignKeyConstraint(
                ["thread_id"], ["threads.id"], name=f"{table}_thread_id_exists", ondelete="CASCADE"
            ),
        )
    op.execute(
        "UPDATE threads SET last_run = (SELECT key FROM runs WHERE thread_id = threads.id AND runs.status = 'ended' "
        """AND (via <> 'server' OR turns > 0 OR stop OR replace(terminal, '"type":"RUN_ERROR"', '') <> terminal) """
        "ORDER BY position DESC LIMIT 1)"
    )


def _add_link_keys() -> None:
    op.add_column("attachments", sa.Column("link_key", sa.Text()))


def _add_remote_agents() -> None:
    op.add_column("calls", sa.Column("remote", sa.Text(), nullable=True))
    op.create_table(
        "remote_threads",
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("thread_id", "remote_id", "dialect", "run")
        ),
        sa.Column("transcript", sa.Text(), nullable=True),
        sa.Column("mark", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("leaf", sa.BigInteger(), nullable=True),
        sa.Column("waiting", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name=op.f("remote_threads_thread_id_exists"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread_id", name=op.f("remote_threads_key")),
    )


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
    op.drop_index("audit_by_time", "audit")
    op.create_index("audit_by_tenant", "audit", ["tenant", "id", "at"])


def _add_browser_sessions() -> None:
    op.create_table(
        "browser_sessions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.Column("user", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("browser_sessions_key")),
    )
    op.create_index("browser_sessions_by_owner", "browser_sessions", ["owner"])
    op.create_index("browser_sessions_by_expiry", "browser_sessions", ["until"])


def _search_by_tenant() -> None:
    """Put each passage's tenant in the full-text index, so that a search need not read other tenants' matches."""
    op.add_column("passages", sa.Column("prefix", sa.Text(), nullable=False, server_default=""))
    if op.get_bind().dialect.name != "sqlite":
        for name, column in (("heading", "heading_index"), ("word", "search_index")):
            op.execute(f"DROP INDEX passages_by_{name}")
            op.execute(
                f"CREATE INDEX passages_by_{name} ON passages USING gin ({column}, (ARRAY[tenant])) "
                "WITH (fastupdate = off)"
            )
        return
    for statement in (
        "DROP TRIGGER passage_added",
        "DROP TRIGGER passage_removed",
        "DROP TABLE passage_index",
        """CREATE VIEW prefixed_passages AS SELECT id,
            prefix || replace(heading, ' ', ' ' || prefix) AS heading,
            prefix || replace(words, ' ', ' ' || prefix) AS words
        FROM passages""",
        """CREATE VIRTUAL TABLE passage_index USING fts5(
            heading, words, content='prefixed_passages', content_rowid='id', tokenize='porter unicode61'
        )""",
        """CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
            INSERT INTO passage_index(rowid, heading, words)
            SELECT id, heading, words FROM prefixed_passages WHERE id = new.id;
        END""",
        """CREATE TRIGGER passage_removed BEFORE DELETE ON passages BEGIN
            INSERT INTO passage_index(passage_index, rowid, heading, words)
            SELECT 'delete', id, heading, words FROM prefixed_passages WHERE id = old.id;
        END""",
        "INSERT INTO passage_index(passage_index) VALUES ('rebuild')",
    ):
        op.execute(statement)


def _add_fates() -> None:
    """Give each stored result its call's fate. The first format's results do not say that a call may have run."""
    db = op.get_bind()
    ledger = sa.text("SELECT id, state, effect FROM calls WHERE id IN :ids").bindparams(
        sa.bindparam("ids", expanding=True)
    )
    by_effect = {"done": "done", "maybe": "may_have_run"}
    by_state = {"succeeded": "done", "failed": "failed", "expired": "expired"}
    for table, key, results in (
        ("messages", "key", "role IN ('tool', 'subagent')"),
        ("events", "seq", "type = 'TOOL_CALL_RESULT'"),
    ):
        page = sa.text(
            f"SELECT thread_id, {key}, data FROM {table} WHERE {results} AND (thread_id, {key}) > (:thread, :key) "
            f"ORDER BY thread_id, {key} LIMIT 200"
        )
        save = sa.text(f"UPDATE {table} SET data = :data WHERE thread_id = :thread AND {key} = :key")
        after = {"thread": "", "key": 0}
        while rows := db.execute(page, after).all():
            after = {"thread": rows[-1][0], "key": rows[-1][1]}
            found = [(thread, number, json.loads(data)) for thread, number, data in rows]
            calls = db.execute(ledger, {"ids": [each.get("toolCallId", "") for _, _, each in found]})
            fates = {
                call: by_effect.get(effect) or by_state.get(state, "declined")
                for call, state, effect in calls
            }
            for thread, number, result in found:
                # A front end's own result has no metadata of ours, and stays as it was sent.
                if (fate := fates.get(result.get("toolCallId"))) and "status" in (
                    result.get("metadata") or ()
                ):
                    result["metadata"]["fate"] = fate
                    db.execute(
                        save,
                        {"thread": thread, "key": number, "data": json.dumps(result, separators=(",", ":"))},
                    )


def _add_signs_of_life() -> None:
    op.add_column("runs", sa.Column("vouched_at", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "probes",
        sa.Column("at", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("filler", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("at", name=op.f("probes_key")),
    )


def _add_answered_tasks() -> None:
    op.add_column("tasks", sa.Column("answered", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("answered_tasks", "tasks", ["root", "answered", "number"])


def _recount_storage() -> None:
    """Earlier counts left streamed events out and trimmed ones in. A thread's next write adds the difference."""
    op.add_column("threads", sa.Column("uncounted", sa.BigInteger(), nullable=False, server_default="0"))
    db = op.get_bind()
    size = "length(CAST({} AS BLOB))" if db.dialect.name == "sqlite" else "CAST(octet_length({}) AS BIGINT)"

    def whole_row(table: str) -> str:
        texts = [
            each["name"] for each in sa.inspect(db).get_columns(table) if isinstance(each["type"], sa.Text)
        ]
        return " + ".join(
            ["100", *("coalesce({}, 0)".format(size.format(f'{table}."{name}"')) for name in texts)]
        )

    rows = {
        table: whole_row(table)
        for table in ("messages", "inbox", "briefings", "runs", "calls", "interrupts", "tasks", "audit")
    }
    rows |= {
        "events": f"100 + {size.format('data')}",
        "states": "100 + size",
        "setup_parts": "size",
        "documents": f"1000 + 3 * {size.format('content')}",
    }
    # The audit trail may also have entries of a deleted thread with the same id.
    its = {
        "tasks": "tasks.id = threads.id",
        "audit": "thread_id = threads.id AND audit.at >= threads.created_at",
    }
    held = [
        f"(SELECT coalesce(sum({each}), 0) FROM {table} WHERE {its.get(table, 'thread_id = threads.id')})"
        for table, each in rows.items()
    ]
    op.execute(f"UPDATE threads SET uncounted = {' + '.join([whole_row('threads'), *held])} - stored")


def _add_channels() -> None:
    """Deliveries from before have no topic, so they are still sent in any order."""

    def texts(*names: str) -> list[sa.Column[str]]:
        tenant = sa.Column("tenant", sa.Text(), nullable=False, server_default="")
        return [*(sa.Column(name, sa.Text(), nullable=False) for name in names), tenant]

    op.add_column("outbox", sa.Column("topic", sa.Text(), nullable=False, server_default=""))
    op.add_column("outbox", sa.Column("position", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_index("outbox_by_topic", "outbox", ["target", "topic", "position"])
    op.create_table(
        "slack_cards",
        *texts("call_id", "interrupt_id", "channel", "owner", "channel_id", "ts", "shown"),
        sa.PrimaryKeyConstraint("call_id", "interrupt_id", "channel", name="slack_cards_key"),
    )
    op.create_index("slack_cards_by_owner", "slack_cards", ["owner"])
    op.create_table(
        "answer_links",
        *texts("token_hash", "interrupt_id", "owner", "address_hash"),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="answer_links_key"),
    )
    op.create_index("answer_links_by_owner", "answer_links", ["owner", "interrupt_id"])
    op.create_index("answer_links_by_expiry", "answer_links", ["expires"])


def _add_direct_calls() -> None:
    """Hidden threads stay out of the indexes of listings, which they would otherwise slow down."""
    op.add_column("threads", sa.Column("hidden", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("calls", sa.Column("due", sa.BigInteger()))
    op.add_column("calls", sa.Column("handover", sa.Text()))
    op.drop_index("threads_by_time", "threads")
    op.drop_index("threads_by_owner", "threads")
    for name, table, columns, where in (
        (
            "threads_by_time",
            "threads",
            ["tenant", "archived", "updated_at", "id"],
            "root IS NULL AND NOT hidden",
        ),
        (
            "threads_by_owner",
            "threads",
            ["owner", "archived", "updated_at", "id"],
            "root IS NULL AND NOT hidden",
        ),
        ("hidden_threads", "threads", ["updated_at"], "hidden"),
        ("calls_by_due", "calls", ["due"], "due IS NOT NULL"),
    ):
        op.create_index(name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
    op.create_table(
        "joins",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("replayed_until", sa.BigInteger()),
        sa.PrimaryKeyConstraint("key", name="joins_key"),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["threads.id"], name="joins_thread_id_exists", ondelete="CASCADE"
        ),
    )
    op.create_index("joins_by_thread", "joins", ["thread_id"])


def _index_decisions() -> None:
    """Let the inbox find what one person has decided, and who has decided about one call."""
    only = sa.text("action = 'decision'")
    for name in ("user", "call_id"):
        op.create_index(
            f"decisions_by_{name}", "audit", [name, "id"], sqlite_where=only, postgresql_where=only
        )


def _add_task_outcomes() -> None:
    """Record on each task which tools have acted in it, and which were declined or expired if it ran only once."""
    op.add_column("tasks", sa.Column("carried_out", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("tasks", sa.Column("undone", sa.Text(), nullable=False, server_default="{}"))
    db = op.get_bind()
    supervisors = {row.id: row.supervisor for row in db.execute(sa.text("SELECT id, supervisor FROM tasks"))}
    found = sa.text(
        "SELECT t.id, t.attempt, c.name, c.state, c.effect FROM tasks t JOIN calls c ON c.thread_id = t.id "
        "WHERE c.name <> 'delegate' AND (c.effect = 'done' OR c.state IN ('declined', 'expired')) ORDER BY c.id"
    )
    acted: dict[str, dict[str, None]] = {}
    undone: dict[str, dict[str, str]] = {}
    for task, attempt, tool, state, effect in db.execute(found).all():
        if effect == "none" and attempt < 2:
            undone.setdefault(task, {})[tool] = state
        above = task
        while effect == "done" and above in supervisors:
            acted.setdefault(above, {})[tool] = None
            above = supervisors[above]
    for column, values in (
        ("carried_out", {task: list(tools) for task, tools in acted.items()}),
        ("undone", undone),
    ):
        save = sa.text(f"UPDATE tasks SET {column} = :value WHERE id = :id")
        for task, value in values.items():
            db.execute(save, {"id": task, "value": json.dumps(value)})


def _make_users_erasable() -> None:
    op.create_table(
        "erasures",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("operator", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", name="erasures_key"),
    )
    db = op.get_bind()
    op.add_column("outbox", sa.Column("owner", sa.Text(), nullable=False, server_default=""))
    sqlite = db.dialect.name == "sqlite"
    owner = "json_extract(body, '$.data.owner')" if sqlite else "CAST(body AS json) -> 'data' ->> 'owner'"
    op.execute(f"UPDATE outbox SET owner = coalesce({owner}, '')")
    op.create_index("outbox_by_owner", "outbox", ["owner"])
    _add_authors()
    op.execute(
        "DROP TRIGGER audit_refuses_update" if sqlite else "DROP TRIGGER audit_refuses_changes ON audit"
    )
    _set_audit_words_apart()
    _allow_only_erasing_the_audit()


def _add_authors() -> None:
    """Only the trail says who else wrote in a thread. Its entry was made just before their messages."""
    db = op.get_bind()
    for table in ("messages", "inbox"):
        op.add_column(table, sa.Column("author", sa.Text()))
    steered = sa.text(
        """SELECT thread_id, at, "user", detail FROM audit WHERE action = 'steered' AND "user" IS NOT NULL"""
    )
    soon_after = "thread_id = :thread AND role = :role AND created_at BETWEEN :at AND :at + 1000"
    first = sa.text(
        f"SELECT min(created_at) FROM (SELECT created_at FROM messages WHERE {soon_after} "
        f"UNION ALL SELECT created_at FROM inbox WHERE {soon_after}) found"
    ).bindparams(sa.bindparam("at", type_=sa.BigInteger))
    for thread, at, user, detail in db.execute(steered).all():
        role = {"message": "user", "external": "external"}.get(json.loads(detail or "{}").get("by"))
        given = {"thread": thread, "role": role, "at": at}
        if role and (moment := db.execute(first, given).scalar()) is not None:
            for table in ("messages", "inbox"):
                mark = f"UPDATE {table} SET author = :user WHERE thread_id = :thread AND role = :role"
                db.execute(sa.text(f"{mark} AND created_at = :at"), given | {"user": user, "at": moment})


def _set_audit_words_apart() -> None:
    """Move free text from `detail` to `words`, and keep a call's arguments only where they change."""
    op.add_column("audit", sa.Column("words", sa.Text()))
    for name in ("new_args", "erased"):
        op.add_column("audit", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    fact_keys = {
        *(
            "decision",
            "interruptId",
            "supersededBy",
            "roles",
            "quorum",
            "allowRequester",
            "deadline",
            "repeats",
        ),
        *("because", "approvedBy", "uncertain", "restoredAt", "taskId", "command", "by", "cause"),
    }

    def index(name: str, columns: list[str], where: str) -> None:
        op.create_index(name, "audit", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))

    def text(value: object) -> str | None:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else None

    index("audit_arguments", ["call_id", "id"], "new_args")
    db, after = op.get_bind(), -1
    page = sa.text(
        "SELECT id, call_id, action, args, detail FROM audit WHERE id > :after ORDER BY id LIMIT 200"
    )
    earlier = sa.text("SELECT call_id, args FROM audit WHERE new_args AND call_id IN :calls ORDER BY id")
    earlier = earlier.bindparams(sa.bindparam("calls", expanding=True))
    save = sa.text(
        "UPDATE audit SET args = :args, new_args = :new, detail = :facts, words = :words WHERE id = :id"
    )
    while rows := db.execute(page, {"after": after}).all():
        after, changes = rows[-1].id, []
        latest = {
            each.call_id: each.args
            for each in db.execute(earlier, {"calls": [row.call_id or "" for row in rows]})
        }
        for number, call, action, args, detail in rows:
            words = json.loads(detail or "{}")
            facts = {key: words.pop(key) for key in list(words) if key in fact_keys}
            if action == "edited" and words.get("before") == json.loads(latest.get(call) or "null"):
                words.pop("before", None)
            if (answer := words.pop("answer", None)) is not None:
                facts["answer"] = {key: answer.pop(key) for key in ("approved", "remember") if key in answer}
                if args and answer.get("editedArgs") == json.loads(args):
                    facts["answer"]["editedArgs"] = answer.pop("editedArgs") is not None
                words |= {"answer": answer} if answer else {}
            if new := args is not None and (action == "edited" or args != latest.get(call)):
                latest[call] = args
            kept = args if new else None
            changes.append(
                {"id": number, "args": kept, "new": new, "facts": text(facts), "words": text(words)}
            )
        db.execute(save, changes)
    index("audit_by_others", ["user", "thread_id"], '"user" <> owner')
    index("erasable_audit", ["at"], "(args IS NOT NULL OR words IS NOT NULL)")


def _allow_only_erasing_the_audit() -> None:
    db = op.get_bind()
    names = [each["name"] for each in sa.inspect(db).get_columns("audit")]
    facts = ", ".join(f'"{name}"' for name in names if name not in ("args", "words", "erased"))
    keeps_words = "WHEN (NEW.args IS NOT NULL OR NEW.words IS NOT NULL OR NOT NEW.erased)"
    if db.dialect.name == "sqlite":
        refuse = "BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END"
        # A row's id has other names too, so its value is compared.
        rewrites = keeps_words.replace("WHEN (", "WHEN (NEW.id <> OLD.id OR ")
        op.execute(f"CREATE TRIGGER audit_refuses_update BEFORE UPDATE OF {facts} ON audit {refuse}")
        op.execute(f"CREATE TRIGGER audit_only_erases BEFORE UPDATE ON audit {rewrites} {refuse}")
    else:
        refuse = "EXECUTE FUNCTION audit_refuses_changes()"
        changes = f"UPDATE OF {facts} OR DELETE OR TRUNCATE"
        op.execute(f"CREATE TRIGGER audit_refuses_changes BEFORE {changes} ON audit {refuse}")
        op.execute(
            f"CREATE TRIGGER audit_only_erases BEFORE UPDATE ON audit FOR EACH ROW {keeps_words} {refuse}"
        )


def _add_costs() -> None:
    """Start the record of spending with the runs that are still stored."""

    def cost_columns() -> list[sa.Column[Any]]:
        return [
            sa.Column("dollars", sa.Float(), nullable=False, server_default="0"),
            sa.Column("unpriced", sa.BigInteger(), nullable=False, server_default="0"),
        ]

    for table in ("threads", "runs"):
        for column in cost_columns():
            op.add_column(table, column)
    op.create_table(
        "spending",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("owner", "agent")),
        *(
            sa.Column(name, sa.BigInteger(), nullable=False)
            for name in ("at", "runs", "input_tokens", "output_tokens")
        ),
        *cost_columns(),
        sa.Column("tenant", sa.Text(), nullable=False, server_default=""),
        sa.PrimaryKeyConstraint("id", name="spending_key"),
    )
    # With tasks, a run's `cost` also held that of earlier runs, so its own share is not known.
    op.execute(
        "UPDATE runs SET dollars = cost WHERE cost > 0 AND thread_id IN (SELECT id FROM threads WHERE tally IS NULL)"
    )
    op.execute(
        "UPDATE runs SET unpriced = CASE WHEN turns > 0 THEN turns ELSE 1 END WHERE dollars = 0 AND usage <> '[]'"
    )
    ended = "FROM runs WHERE thread_id = threads.id AND runs.status = 'ended'"
    op.execute(
        f"UPDATE threads SET dollars = (SELECT coalesce(sum(runs.dollars), 0) {ended}), "
        f"unpriced = (SELECT coalesce(sum(runs.unpriced), 0) {ended})"
    )
    tokens = {
        "sqlite": "(SELECT coalesce(sum(json_extract(value, '$.{}')), 0) FROM json_each(runs.usage))",
        "postgresql": "(SELECT coalesce(sum(CAST(value ->> '{}' AS BIGINT)), 0) "
        "FROM json_array_elements(CAST(runs.usage AS json)))",
    }[op.get_bind().dialect.name]
    op.execute(
        "INSERT INTO spending (owner, agent, at, runs, input_tokens, output_tokens, dollars, unpriced) "
        f"SELECT owner, agent, runs.created_at, 1, {tokens.format('inputTokens')}, {tokens.format('outputTokens')}, "
        "runs.dollars, runs.unpriced FROM runs JOIN threads ON threads.id = thread_id "
        "WHERE runs.status = 'ended' AND root IS NULL AND (via <> 'server' OR turns > 0 OR runs.usage <> '[]')"
    )
    for name in ("tenant", "owner"):
        op.create_index(f"spending_by_{name}", "spending", [name, "at"])


def _add_notes() -> None:
    op.create_table(
        "notes",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("id", "owner", "agent", "text")),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False, server_default=""),
        sa.PrimaryKeyConstraint("id", name="notes_key"),
    )
    op.create_index("notes_by_owner", "notes", ["owner", "agent"])
