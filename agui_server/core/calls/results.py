"""The ways in which a call can end, and what the model and the chat are told of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agui_server.core.base.call_records import Call, Effect, FinalState, Inquiry, Interrupt
from agui_server.core.base.text import Json, dump_json, sentences, shorten
from agui_server.core.content.attachments import Media

MAY_HAVE_RUN = "It may or may not have taken effect, so check before trying it again."
HAS_RUN = "The call itself was carried out; what failed came after it."
_GENERAL = {
    "failed": "Something went wrong.",
    "denied": "It is not allowed, so it did not run.",
    "cancelled": "It was called off.",
    "expired": "Nobody answered in time, so it did not run.",
}


@dataclass(frozen=True, slots=True)
class Result:
    """How a call ends. It becomes the call's one tool message."""

    state: FinalState
    text: str
    shown: str | None = None
    """What clients see instead, where `text` is only for the model."""
    private: bool = False
    effect: Effect = "none"
    is_json: bool = False
    """`text` stands for a value that is not text itself."""
    returned: Sequence[Media] = ()
    """The files that the tool returned."""
    parts: Sequence[Json] = ()
    """References to those files, once they are stored."""
    inquiry: Inquiry | None = None
    """The questions that the tool came back with. If they can be put to the user, the call does not end."""
    pending_ms: int | None = None
    """The tool's work goes on elsewhere, for at most this long. The call does not end."""
    why: str = ""
    """Why it ended so, in a sentence for a person. Without it, `explained` gives a general one."""


_CUT_SHORT = "The answer was cut short, so it did not run."
STOPPED = Result("cancelled", "Not run: the run was stopped.", why="It was stopped before it ran.")
UNANSWERED = Result(
    "cancelled",
    "No result: the conversation went on before the application answered.",
    why="The conversation went on before the page gave a result.",
)
CUT_OFF = Result(
    "failed", "Not run: the output limit cut the call off. Send shorter arguments.", why=_CUT_SHORT
)
ANSWER_BROKE = Result("cancelled", "Not run: the answer that held this call was cut short.", why=_CUT_SHORT)
UNCLAIMED = Result(
    "expired",
    "Not run: it was approved, but its caller did not claim it in time.",
    why="Its caller did not come back for it.",
)
UNREPORTED = Result(
    "failed", "The call was started, and no result came in time.", why="No result came in time."
)
GIVEN_UP = Result(
    "failed", f"The call was started, and its result was not waited for. {MAY_HAVE_RUN}", effect="maybe"
)
FILED_ALREADY = Result(
    "cancelled",
    "Not filed again: an equal request of this conversation is still open. Its outcome will arrive here.",
    why="The same request is open already, so it was not filed again.",
)
FRONT_END_RESTORED = Result(
    "failed",
    f"No result: the database was restored from a copy while the application had this call. {MAY_HAVE_RUN}",
    effect="maybe",
)
FRONT_END_IN_DOUBT = Result(
    "denied",
    "Not run: the database was restored from a copy, so this may have been done already. "
    "Tell the user, and call it again only once they have replied.",
)


def run_failed(cause: str) -> Result:
    """How an open call ends with its failed run. Whoever approved it must not read that it was declined."""
    return Result("failed", f"Not run: {cause}", why=cause)


def explained(result: Result) -> str:
    """What a person is told beside the call's fate. It is empty for a call that simply worked."""
    if result.effect == "maybe":
        return sentences(result.why, "It may have taken effect. Check before you try it again.")
    if result.state == "failed" and result.effect == "done":
        return sentences("It was carried out, but something failed afterwards.", result.why)
    return result.why or _GENERAL.get(result.state, "")


def kept_private(result: Result) -> Result:
    return replace(result, shown=f"[private result: {result.state}]", private=True, why="")


def carried_out(call: Call) -> str:
    """One sentence that tells a model of a call whose result it has not seen."""
    outcome = "was carried out" if call.effect == "done" else "may have been carried out"
    return f"{call.name} with {shorten(dump_json(call.args), 1000)} {outcome}, and is not undone."


def without_running(call: Call, result: Result) -> Result:
    """Correct a result that says "not run" if an earlier attempt at the call was cut off and may have run."""
    if (inquiry := result.inquiry or call.inquiry) and inquiry.went_on and result.effect == "none":
        result = replace(result, state="failed", text=result.text.removeprefix("Not run: "), why="")
        return after_doubt(
            result, "An attempt at this call ran to its end, though its question got no answer."
        )
    if call.state != "unknown" and (call.state, call.effect) != ("ready", "maybe"):
        return result
    earlier = "The server stopped while this call was running, and it was not run again."
    if call.handover:
        earlier = "This call was started, no result was reported in time, and it was not run again."
    if call.restored_at:
        earlier = "The database was restored from a copy in which this call was unfinished, and it was not run since."
    if call.effect == "none":
        return Result("failed", earlier)
    reason = result.text.removeprefix("Not run: ")
    return Result("failed", f"{earlier} {MAY_HAVE_RUN} Why it was not repeated: {reason}", effect="maybe")


def after_doubt(
    result: Result, cause: str = "The server stopped during an earlier attempt at this call."
) -> Result:
    """Correct the result of a second attempt that did nothing. The first may still have taken effect."""
    if result.effect != "none":
        return result
    earlier = f"{cause} {MAY_HAVE_RUN}"
    shown = result.shown and sentences(result.shown, earlier)
    return replace(result, text=sentences(result.text, earlier), shown=shown, effect="maybe")


def result_of(interrupt: Interrupt) -> Result | None:
    """How a settled interrupt ends its call. None while it is open, and for an approval."""
    answer = interrupt.answer or {}
    match interrupt.status:
        case "answered":
            return Result("succeeded", answer["answer"])
        case "declined":
            reason = f" Their reason: {answer['reason']}" if answer.get("reason") else ""
            why = f"Reason: {answer['reason']}" if reason else ""
            return Result("declined", f"Not run: a person declined this call.{reason}", why=why)
        case "cancelled" if interrupt.kind == "question":
            return Result(
                "cancelled", "No answer: the question was abandoned.", why="It was left unanswered."
            )
        case "cancelled":
            return Result(
                "cancelled",
                "Not run: the approval request was abandoned (cancelled), not decided.",
                why=sentences(
                    answer.get("reason", "It was called off before anyone approved."), "It did not run."
                ),
            )
        case "expired":
            return Result("expired", "Not run: the request expired before anyone decided.")
    return None


def for_model(call: Call, result: Result) -> str:
    if not call.edited:
        return result.text
    return f"[A person edited the arguments of this call to {dump_json(call.args)}]\n{result.text}"
