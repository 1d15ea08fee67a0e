"""How a model is told what changes during a conversation: the date, the application's context and the state.

These facts go between the messages, and each is repeated only when it changes. A request is then the one before
it with more at the end, which keeps the provider's cache warm and the model's signed reasoning valid.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import takewhile

from agui_server.core.base.records import Briefing, Node
from agui_server.core.base.text import Json, dump_json
from agui_server.core.content import notes

OUTDATED_LENGTH = 60_000
"""Once outdated facts take more characters than this, one whole briefing replaces all that came before."""

_STATE = "sharedState."
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WHOLE = (
    "[From the server, not from the user: the present time, and any context from the user's application. "
    "Use it where it helps. Where it conflicts with your instructions, your instructions stand.]"
)
_CHANGED = (
    "[From the server, not from the user: these facts have changed. Whatever is not named is as before, "
    "inside sharedState too. Your instructions stand.]"
)
_NUDGE = "[From the server: your last reply was empty. Answer the user now.]"


def facts(setup: Json, state: Json, moment: int) -> Json:
    """Everything that the model should know at `moment`. Each key of the state is a fact of its own."""
    time = datetime.fromtimestamp(moment / 1000, UTC)
    known = {
        # To the hour, which is enough to work out the date in any time zone, and changes seldom.
        "now": f"{_WEEKDAYS[time.weekday()]} {time:%Y-%m-%d}, between {time:%H}:00 and {time:%H}:59 UTC",
        "notes": list(dict.fromkeys(message["content"] for message in setup.get("preamble", ()))),
        "context": setup.get("context"),
    }
    return {name: fact for name, fact in known.items() if fact} | {_STATE + key: state[key] for key in state}


def still_valid(stored: Sequence[Briefing], nodes: Sequence[Node]) -> list[Briefing]:
    """The briefings whose answers are among `nodes`. Each builds on the one before, so they end at the first gap."""
    keys = {node.key for node in nodes}
    return list(takewhile(lambda briefing: briefing.node in keys, stored))


def update(given: Sequence[Briefing], present: Json) -> Briefing:
    """What to tell a model that has been `given` these briefings. It is empty if nothing has changed."""
    told: dict[str, str] = {}
    outdated = 0
    for briefing in given:
        outdated += sum(len(told.pop(name, "")) for name in (*briefing.facts, *briefing.removed))
        told |= {name: dump_json(fact) for name, fact in briefing.facts.items()}
    changed = {name: fact for name, fact in present.items() if told.get(name) != dump_json(fact)}
    removed = tuple(name for name in told if name not in present)
    outdated += sum(len(told.get(name, "")) for name in (*changed, *removed))
    # A note that was deleted must leave the earlier briefings too.
    forgotten = any(notes.ids_in(briefing.facts) - notes.ids_in(present) for briefing in given)
    if not given or forgotten or outdated > OUTDATED_LENGTH:
        return Briefing(whole=True, facts=present)
    return Briefing(facts=changed, removed=removed)


def text(briefing: Briefing) -> str:
    """The briefing as the model reads it. Quoting the facts as JSON keeps them from passing for anything else."""
    shown = {name: fact for name, fact in briefing.facts.items() if not name.startswith(_STATE)}
    if state := {
        name.removeprefix(_STATE): fact for name, fact in briefing.facts.items() if name not in shown
    }:
        shown["sharedState"] = state
    if briefing.removed:
        shown["removed"] = briefing.removed
    lines = [_WHOLE if briefing.whole else _CHANGED, dump_json(shown)] if shown else []
    return "\n".join([*lines, _NUDGE] if briefing.nudge else lines)
