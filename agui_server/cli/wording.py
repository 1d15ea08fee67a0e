"""The lines in which the terminal tells of possible repeats, edits, and calls left on another branch.

The server's messages say these things too, for clients that show nothing else. Here they are taken out of the message
and listed in full, so that nothing is said twice.
"""

import json
import re

from agui_server.core.base.text import Json

_FATES = {
    "awaiting": "was waiting too, and may have run since",
    "started": "had been started",
    "unknown": "may have run",
}


def reason(message: str, facts: Json) -> str:
    """An interrupt's message without its sentences about repeats and edits. `facts` is its metadata."""
    if "repeats" in facts:
        message = message.rsplit(f"This may be a repeat: {facts['tool']} with ", 1)[0].rstrip()
    if "editedBy" in facts:
        message = message.removesuffix(f"{facts['editedBy']} has changed the arguments.").rstrip()
    return message


def repeats(facts: Json) -> list[str]:
    return [
        f"{_effect(facts['tool'], each)} ({each['at'][:16].replace('T', ' ')} UTC)"
        for each in facts.get("repeats", ())
    ]


def changes(facts: Json) -> list[str]:
    """A line for each argument that an approver has edited."""
    if "editedBy" not in facts:
        return []
    before, after = ({name: _json(value) for name, value in facts[key].items()} for key in ("before", "args"))
    return [
        f"{facts['editedBy']} changed {name} from {before.get(name, 'nothing')} to {after.get(name, 'nothing')}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def left_behind(notice: Json) -> list[str]:
    """The notice on a new branch, with a line for each call."""
    heading = "What was done on another branch is not undone:"
    unlisted = re.findall(r"; (and \d+ earlier calls)\.$", notice["message"])
    calls = [_effect(each["tool"], each) for each in notice["effects"]]
    return [notice["message"].partition(heading)[0] + heading, *calls, *unlisted]


def _effect(tool: str, call: Json) -> str:
    args = ", ".join(f"{name} {_json(value)}" for name, value in call["args"].items())
    return f"{tool} with {args or 'no arguments'} {_FATES.get(call['status'], 'was carried out')}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
