"""The lines in which the terminal tells of possible repeats, edits, and calls left on another branch.

The server's messages say these things too, for clients that show nothing else. These lines are written from the
structured fields instead, and take the message's place.
"""

from typing import TYPE_CHECKING

from agui_server.core.base.roles import in_words
from agui_server.core.base.text import Json
from agui_server.core.calls.fates import LABELS, fate_of
from agui_server.core.calls.fields import fields_of, in_one_line

if TYPE_CHECKING:
    from agui_client import Preview


def reason(facts: Json) -> str:
    """What an interrupt asks. `facts` is its metadata."""
    if facts["kind"] == "question":
        return str(facts["args"].get("question", ""))
    return str(facts.get("reason") or f"Allow {facts['tool']}?")


def doubt(facts: Json) -> str:
    """Why this very call may have run already, if it may."""
    if at := facts.get("restoredAt"):
        restored = f"The database was restored on {_time(at)} from an earlier copy"
        return f"{restored}, so this may already have run. Check first."
    if facts.get("kind") == "unknown_outcome":
        return f"The server stopped while {facts['tool']} ran. It may have taken effect."
    return ""


def repeats(facts: Json) -> list[str]:
    return [f"{_effect(facts['tool'], each)} ({_time(each['at'])})" for each in facts.get("repeats", ())]


def edited(facts: Json, shown: "Preview") -> Json:
    """An interrupt's metadata, with what the preview of an edit says in place of what the interrupt said."""
    return {"kind": "approval", "tool": facts["tool"], **shown.model_dump(by_alias=True, exclude_none=True)}


def changes(facts: Json) -> list[str]:
    """A line for each argument that an approver has edited."""
    if "editedBy" not in facts:
        return []
    return [
        f"{facts['editedBy']} changed {each['label']} "
        f"from {each.get('before', 'nothing')} to {each.get('after', 'nothing')}"
        for each in facts["changes"]
    ]


def left_behind(notice: Json) -> list[str]:
    """The notice on a new branch, with a line for each call."""
    lead = "This message started a new branch. " if notice.get("displaced") else ""
    calls = [_effect(each["tool"], each) for each in notice["effects"]]
    unlisted = [f"and {notice['unlisted']} earlier calls"] if "unlisted" in notice else []
    return [f"{lead}What was done on another branch is not undone:", *calls, *unlisted]


def _time(at: str) -> str:
    return f"{at[:16].replace('T', ' ')} UTC"


def _effect(tool: str, call: Json) -> str:
    # A notice that an earlier version stored has neither fields nor a fate.
    fields = call.get("fields") or fields_of(call["args"], {}, {})
    fate = call.get("fate") or fate_of(call["status"])
    label = "was waiting too, and may have run since" if fate == "waiting" else LABELS[fate].lower()
    return f"{tool} ({in_one_line(fields)}): {label}"


def roles(facts: Json) -> str:
    """The roles that an approver needs, such as "manager or director"."""
    return in_words([*([role] for role in facts.get("roles", ())), *facts.get("anyRoles", ())])
