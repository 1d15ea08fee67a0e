"""Uploaded files, and the threads that they are attached to. A file is deleted with the last such thread."""

from collections.abc import Iterable, Mapping

from sqlalchemy import BigInteger, Integer, Text, bindparam, cast, delete, exists, func, null, select, update
from sqlalchemy.dialects.postgresql import insert

from agui_server.core.content.attachments import Contents, StoredFile
from agui_server.store import storage
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import (
    attachment_contents,
    attachment_pictures,
    attachments,
    thread_attachments,
    threads,
)

rows = Rows(StoredFile, attachments)

_IS_IT = attachments.c.id == bindparam("attachment_id")
_ITS_CONTENT = attachment_contents.c.id == bindparam("attachment_id")
_GET = Query(rows.select("id"))
_LINK_KEY = Query(select(attachments.c.link_key).where(_IS_IT))
_GIVE_LINK_KEY = Query(
    update(attachments)
    .where(_IS_IT)
    .values(link_key=func.coalesce(attachments.c.link_key, bindparam("key", type_=Text)))
    .returning(attachments.c.link_key)
)
_END_LINKS = Query(update(attachments).where(_IS_IT).values(link_key=null()))
_CREATE = Query(
    insert(attachments)
    .values({column.name: bindparam(column.name) for column in rows.columns})
    .on_conflict_do_nothing()
    .returning(attachments.c.id)
)
_FILL = Query(
    insert(attachment_contents).values({name: bindparam(name) for name in ("id", "text", "data")}).inline()
)
_READ_FIELDS = ("media_type", "pages", "problem", "note", "as_media", "reader")
_REVISE = Query(
    update(attachments)
    .where(_IS_IT, attachments.c.reader < bindparam("newer", type_=BigInteger))
    .values({name: bindparam(name) for name in _READ_FIELDS})
    .returning(attachments.c.id)
)
_REVISE_TEXT = Query(update(attachment_contents).where(_ITS_CONTENT).values(text=bindparam("text")))
_ITS_PICTURES = attachment_pictures.c.id == bindparam("attachment_id")
_ADD_PICTURE = Query(
    insert(attachment_pictures).values({name: bindparam(name) for name in ("id", "page", "data")}).inline()
)
_DROP_PICTURES = Query(delete(attachment_pictures).where(_ITS_PICTURES))
_PICTURES = Query(
    select(attachment_pictures.c.page, attachment_pictures.c.data)
    .where(_ITS_PICTURES)
    .order_by(attachment_pictures.c.page)
)
_PICTURE_SIZES = Query(select(func.length(attachment_pictures.c.data)).where(_ITS_PICTURES))
_KEEP = Query(
    update(attachments)
    .where(_IS_IT)
    .values(keep_until=bindparam("until"), filename=bindparam("name"))
    .returning(attachments.c.id)
)
_SETTLE = Query(update(attachments).where(_IS_IT).values(keep_until=null()).returning(attachments.c.id))
_LOCK = Query(select(attachments.c.id).where(_IS_IT).with_for_update())
_DROP = Query(
    delete(attachments)
    .where(
        _IS_IT,
        attachments.c.keep_until.is_(None),
        ~exists().where(thread_attachments.c.attachment_id == attachments.c.id),
    )
    .returning(attachments.c.owner, attachments.c.stored)
)
_STORED = Query(select(attachments.c.stored).where(_IS_IT))
_SET_STORED = Query(update(attachments).where(_IS_IT).values(stored=bindparam("size")))
# A locked row is skipped, because its file is being uploaded again or attached to a message.
_OVERDUE = Query(
    select(attachments.c.id)
    .where(attachments.c.keep_until < bindparam("before"))
    .with_for_update(skip_locked=True)
)
_UNSENT = Query(
    select(cast(func.sum(attachments.c.size), BigInteger)).where(
        attachments.c.owner == bindparam("owner"), attachments.c.keep_until.is_not(None)
    )
)
_DATA = Query(select(attachment_contents.c.data).where(_ITS_CONTENT))
_TEXT = Query(
    select(
        func.substr(
            attachment_contents.c.text, bindparam("first", type_=Integer), bindparam("count", type_=Integer)
        ),
        func.length(attachment_contents.c.text),
    ).where(_ITS_CONTENT)
)
_hold = insert(thread_attachments).values(
    {column.name: bindparam(column.name) for column in thread_attachments.columns}
)
_HOLD = Query(
    _hold.on_conflict_do_update(
        index_elements=list(thread_attachments.primary_key),
        set_={"filename": _hold.excluded.filename, "position": _hold.excluded.position},
    ).inline()
)
_HELD = Query(
    select(thread_attachments.c.attachment_id, thread_attachments.c.filename)
    .where(thread_attachments.c.thread_id == bindparam("thread_id"))
    .order_by(thread_attachments.c.position)
)
_HOLDERS = Query(
    select(threads.c.owner, threads.c.agent)
    .join_from(thread_attachments, threads)
    .where(thread_attachments.c.attachment_id == bindparam("attachment_id"))
    .distinct()
)
_LET_GO = Query(delete(thread_attachments).where(thread_attachments.c.attachment_id == bindparam("file")))
_ALL_TEXT = 2**30


def get(tx: Tx, attachment_id: str) -> StoredFile | None:
    return rows.first(tx, _GET, id=attachment_id)


def add(tx: Tx, file: StoredFile, contents: Contents) -> None:
    """Store a file. If it is there already with an older reading, it gets this one."""
    if tx.all(_CREATE, **rows.values(file)):
        tx.all(_FILL, id=file.id, text=contents.text, data=contents.data)
        _add_pictures(tx, file, contents)
        _count(tx, file, contents)
    else:
        revise(tx, file, contents)


def _count(tx: Tx, file: StoredFile, contents: Contents) -> None:
    """Count a file toward its owner's quota, with the text and the pictures that were made of it."""
    size = 1_000 + file.size + storage.size([contents.text]) + sum(map(len, contents.pictures.values()))
    storage.add(tx, file.owner, file.id, size - tx.all(_STORED, attachment_id=file.id)[0][0])
    tx.all(_SET_STORED, attachment_id=file.id, size=size)


def revise(tx: Tx, file: StoredFile, contents: Contents) -> None:
    """Replace an older reading of a file."""
    read = {name: getattr(file, name) for name in _READ_FIELDS}
    if tx.all(_REVISE, attachment_id=file.id, newer=file.reader, **read):
        tx.all(_REVISE_TEXT, attachment_id=file.id, text=contents.text)
        tx.all(_DROP_PICTURES, attachment_id=file.id)
        _add_pictures(tx, file, contents)
        _count(tx, file, contents)


def _add_pictures(tx: Tx, file: StoredFile, contents: Contents) -> None:
    for page, picture in contents.pictures.items():
        tx.all(_ADD_PICTURE, id=file.id, page=page, data=picture)


def put(tx: Tx, file: StoredFile, contents: Contents) -> None:
    """Like `add`, but the row is locked, so that no deletion can take it before this transaction holds it."""
    add(tx, file, contents)
    while not tx.all(_LOCK, attachment_id=file.id):
        add(tx, file, contents)


def keep(tx: Tx, attachment_id: str, filename: str, until: int) -> bool:
    """Keep an upload until `until`, under a new name. False if it has been deleted."""
    return bool(tx.all(_KEEP, attachment_id=attachment_id, name=filename, until=until))


def unsent_bytes(tx: Tx, owner: str) -> int:
    return tx.all(_UNSENT, owner=owner)[0][0] or 0


def data(tx: Tx, attachment_id: str) -> bytes:
    return bytes(tx.all(_DATA, attachment_id=attachment_id)[0][0])


def link_key(tx: Tx, attachment_id: str) -> str | None:
    """The key that signs the file's links. It has none until its first link is made."""
    return next((row[0] for row in tx.all(_LINK_KEY, attachment_id=attachment_id)), None)


def give_link_key(tx: Tx, attachment_id: str, key: str) -> str | None:
    """Store the key, unless the file has one by now. Returns the one that counts."""
    return next((row[0] for row in tx.all(_GIVE_LINK_KEY, attachment_id=attachment_id, key=key)), None)


def text(tx: Tx, attachment_id: str, count: int = _ALL_TEXT) -> tuple[str, int]:
    """The first `count` characters, and how many there are in all."""
    start, length = tx.all(_TEXT, attachment_id=attachment_id, first=1, count=count)[0]
    return start, length


def pictures(tx: Tx, attachment_id: str) -> dict[int, bytes]:
    return {row[0]: bytes(row[1]) for row in tx.all(_PICTURES, attachment_id=attachment_id)}


def picture_sizes(tx: Tx, attachment_id: str) -> list[int]:
    return [row[0] for row in tx.all(_PICTURE_SIZES, attachment_id=attachment_id)]


def hold(tx: Tx, thread_id: str, names: Mapping[str, str], position: int) -> None:
    """Attach files to a thread. `names` maps each file's id to its name in this thread."""
    for place, (attachment_id, filename) in enumerate(names.items(), position):
        # The update locks its row, so that a deletion elsewhere either sees this thread or has come first.
        if tx.all(_SETTLE, attachment_id=attachment_id):
            tx.all(_HOLD, thread_id=thread_id, attachment_id=attachment_id, filename=filename, position=place)


def of_thread(tx: Tx, thread_id: str) -> dict[str, str]:
    """The names of the thread's files, by id, oldest first."""
    return {row[0]: row[1] for row in tx.all(_HELD, thread_id=thread_id)}


def holders(tx: Tx, attachment_id: str) -> list[tuple[str, str]]:
    """The owner and the agent of each thread that the file is attached to."""
    return [(row[0], row[1]) for row in tx.all(_HOLDERS, attachment_id=attachment_id)]


def drop_unheld(tx: Tx, attachment_ids: Iterable[str]) -> None:
    """Delete those of these files that nothing holds. The others stay, but the links made to them so far end."""
    for attachment_id in sorted(attachment_ids):
        # The update also locks the file's row.
        tx.all(_END_LINKS, attachment_id=attachment_id)
        for owner, stored in tx.all(_DROP, attachment_id=attachment_id):
            storage.add(tx, owner, attachment_id, -stored)


def remove(tx: Tx, attachment_id: str) -> None:
    """Delete a file, whichever threads it is attached to."""
    tx.all(_SETTLE, attachment_id=attachment_id)
    tx.all(_LET_GO, file=attachment_id)
    drop_unheld(tx, [attachment_id])


def purge(tx: Tx, before: int) -> None:
    """Delete the uploads that were never sent."""
    overdue = sorted(row[0] for row in tx.all(_OVERDUE, before=before))
    for attachment_id in overdue:
        tx.all(_SETTLE, attachment_id=attachment_id)
    drop_unheld(tx, overdue)
