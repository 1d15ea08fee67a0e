"""The full-text index of the first migration. The database itself keeps it in step with `passages`."""

from alembic import op

_SQLITE = (
    """CREATE VIRTUAL TABLE passage_index USING fts5(
        heading, words, content='passages', content_rowid='id', tokenize='porter unicode61'
    )""",
    """CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
        INSERT INTO passage_index(rowid, heading, words) VALUES (new.id, new.heading, new.words);
    END""",
    """CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
        INSERT INTO passage_index(passage_index, rowid, heading, words)
        VALUES ('delete', old.id, old.heading, old.words);
    END""",
)
_POSTGRESQL = (
    """ALTER TABLE passages
        ADD heading_index tsvector GENERATED ALWAYS AS (to_tsvector('english', heading)) STORED,
        ADD search_index tsvector GENERATED ALWAYS AS (
            setweight(to_tsvector('english', heading), 'B') || to_tsvector('english', words)
        ) STORED""",
    # With `fastupdate`, every search would read through all that was added since the last vacuum.
    "CREATE INDEX passages_by_heading ON passages USING gin (heading_index) WITH (fastupdate = off)",
    "CREATE INDEX passages_by_word ON passages USING gin (search_index) WITH (fastupdate = off)",
)


def create_full_text_index() -> None:
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
