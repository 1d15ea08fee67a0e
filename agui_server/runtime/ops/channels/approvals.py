"""What Slack and e-mail share: how an approval stands now, and who may answer it."""

from dataclasses import dataclass

from agui_server.core.base import roles, tenants
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import Forbidden
from agui_server.core.base.ids import is_direct_id
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.people import Person
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.user import User
from agui_server.core.calls.approval import why_not
from agui_server.core.calls.fields import visible
from agui_server.core.ops.deliveries import Delivery
from agui_server.core.ops.notices import Line, Notice, notice_of
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import inbox
from agui_server.store import interrupts, messages, outbox, threads
from agui_server.store.database import Tx

REQUESTED, REMINDER, ESCALATED = "approval.requested", "approval.reminder", "approval.escalated"


@dataclass(frozen=True, slots=True)
class Standing:
    """An interrupt as it stands."""

    asked: Interrupt
    agent: str
    """The agent of the user's thread, even where a specialist made the call."""
    notice: Notice
    caller_reason: str
    """For a direct call, why its caller wants it."""
    context: list[Line]
    """What was said just before the call. Only those who may answer are shown it."""
    url: str
    """Its page in the console."""

    @property
    def roles(self) -> tuple[str, ...]:
        return roles.notified(self.asked.requirement)

    @property
    def escalated(self) -> bool:
        """Whether it has waited long enough to escalate. A change of its roles by a deploy does not count."""
        return any(choice.escalated for choice in self.asked.requirement.choices)


async def standing(rt: Runtime, interrupt_id: str) -> Standing | None:
    """How an interrupt stands now. None if its thread has been deleted."""

    def read(tx: Tx) -> tuple[inbox.Item, str] | None:
        asked = interrupts.get(tx, interrupt_id)
        return (inbox.item_of(tx, asked), threads.root_agent(tx, asked)) if asked else None

    if (found := await rt.db.read(read)) is None:
        return None
    item, agent = found
    asked, direct = item.interrupt, is_direct_id(item.call.id)
    said = {
        "The user wrote": item.request,
        "The caller's reason" if direct else "The agent said": item.explanation,
    }
    return Standing(
        asked,
        agent,
        notice_of(asked, item.call, item.decisions),
        caller_reason=visible(item.explanation) if direct else "",
        context=[Line(label, visible(text)) for label, text in said.items() if text],
        url=interrupt_url(rt.public_url or "", asked.tenant, asked.id),
    )


async def is_overtaken(rt: Runtime, body: Json, delivery: Delivery) -> bool:
    """Whether this is a reminder or an escalation with a reminder behind it, which will tell everyone the same."""
    if body["event"] not in (REMINDER, ESCALATED):
        return False
    reminder = dump_json(body | {"event": REMINDER})
    return await rt.db.read(lambda tx: outbox.waits_behind(tx, delivery, reminder))


async def is_before_its_owner(rt: Runtime, asked: Interrupt) -> bool:
    """Whether it is the reply to a person's message, so that their chat shows it and waits for it."""
    if asked.kind != "approval" or asked.background or is_direct_id(asked.call_id):
        return False
    return not await rt.db.read(lambda tx: messages.external_is_newest(tx, asked.root or asked.thread_id))


def answerer(rt: Runtime, person: Person, approval: Standing) -> User:
    """The person as a user who may answer. Raises `Forbidden` with the reason if they may not."""
    asked, user = approval.asked, rt.directory.user_for(person, approval.agent)
    if user is None:
        raise Forbidden("You may not use the agent that asks this.", code="may_not_answer")
    if reason := why_not(user, asked.requirement, owner=asked.owner, requester=asked.requester):
        raise Forbidden(reason, code="may_not_answer")
    return user


def is_awaited(rt: Runtime, person: Person, approval: Standing) -> bool:
    """Whether this person may answer, and has yet to."""
    try:
        return not approval.asked.has_vote_of(answerer(rt, person, approval))
    except Forbidden:
        return False


async def awaited(rt: Runtime, approval: Standing, *, with_owner: bool) -> list[Person]:
    """The people of the approval's tenant who are asked to answer it, and have yet to."""
    asked, found = approval.asked, []
    for role in approval.roles:
        found += await rt.directory.by_role(asked.tenant, role)
    # A member of staff may share an id with one of the tenant's own people.
    if with_owner and roles.owner_answers(asked.requirement) and not tenants.is_staff(asked.owner):
        found += filter(None, [await rt.directory.by_id(asked.tenant, tenants.bare(asked.owner))])
    return [each for each in {each.user: each for each in found}.values() if is_awaited(rt, each, approval)]
