"""Finds the names of the attachments that a call's arguments refer to, since an id tells a person nothing."""

from collections import defaultdict

from agui_server.core.base.records import Thread
from agui_server.core.base.text import Json, dump_json
from agui_server.core.content.attachments import ID
from agui_server.store import attachments
from agui_server.store.database import Tx


def names_in(tx: Tx, thread: Thread, *arguments: Json | None) -> dict[str, str]:
    """By id. Files that share a name are numbered in the order in which they were attached."""
    if not (wanted := set(ID.findall(dump_json(arguments)))):
        return {}
    by_name = defaultdict(list)
    for attachment_id, name in attachments.of_thread(tx, thread.root or thread.id).items():
        by_name[name].append(attachment_id)
    return {
        attachment_id: f"{name} ({place} of {len(ids)} with this name)" if ids[1:] else name
        for name, ids in by_name.items()
        for place, attachment_id in enumerate(ids, 1)
        if attachment_id in wanted
    }
