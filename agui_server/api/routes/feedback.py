"""Routes with which users rate answers, and operators read the ratings."""

from pydantic import Field

from agui_server.api import cursors
from agui_server.api.responses import Page, paged
from agui_server.api.routing import Params, Routes
from agui_server.core.base import tenants
from agui_server.core.base.ids import iso
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.content.feedback import COMMENT_LENGTH, Feedback, Rating
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content import feedback

route = Routes()


class NewFeedback(Wire):
    rating: Rating
    comment: str | None = Field(None, max_length=COMMENT_LENGTH)


class FeedbackView(Wire):
    id: str
    thread_id: BareId
    message_id: str
    rating: Rating
    comment: str | None = None
    updated_at: str


class FeedbackItem(FeedbackView):
    run_id: str | None = None
    """The run that wrote the answer."""
    agent: str
    user: BareId
    """Who rated."""
    staff: bool | None = None
    """True if `user` is of the platform's staff, and not of this tenant."""
    answer: str
    """The start of the answer's text."""
    question: str
    """The start of the last user or external message before the answer."""


class OwnFeedback(Wire):
    items: list[FeedbackView]
    imported: list[str]
    """The ids of the assistant messages that a client imported. They cannot be rated."""


class OwnFeedbackParams(Params):
    thread_id: str


class FeedbackParams(Params):
    rating: Rating | None = None
    agent: str | None = None
    thread_id: str | None = None
    limit: int = Field(50, ge=1, le=200)
    cursor: str | None = None


@route("POST", "/threads/{thread_id}/messages/{message_id}/feedback")
async def give_feedback(
    rt: Runtime, user: User, thread_id: str, message_id: str, body: NewFeedback
) -> FeedbackView:
    """Rate an answer. This replaces your earlier rating of it, and its comment."""
    scope = Scope.of(user)
    given = await rt.db.write(
        lambda tx: feedback.give(rt, tx, scope, thread_id, message_id, body.rating, body.comment)
    )
    return _view(given)


@route("DELETE", "/threads/{thread_id}/messages/{message_id}/feedback", status=204)
async def withdraw_feedback(rt: Runtime, user: User, thread_id: str, message_id: str) -> None:
    """Withdraw your rating of an answer. It is harmless if there is none."""
    await rt.db.write(lambda tx: feedback.withdraw(tx, Scope.of(user), thread_id, message_id))


@route("GET", "/me/feedback")
async def list_own_feedback(rt: Runtime, user: User, query: OwnFeedbackParams) -> OwnFeedback:
    """List your ratings in one thread, on all its branches."""
    found, imported = await rt.db.read(lambda tx: feedback.own(tx, Scope.of(user), query.thread_id))
    return OwnFeedback(items=[_view(each) for each in found], imported=imported)


@route("GET", "/feedback")
async def list_feedback(rt: Runtime, user: User, query: FeedbackParams) -> Page[FeedbackItem]:
    """List everyone's ratings, newest first. It needs an operator."""
    equal = query.model_dump(include={"rating", "agent", "thread_id"}, exclude_none=True)
    before = cursors.decode(query.cursor)
    found = await rt.db.read(lambda tx: feedback.page(tx, Scope.of(user), equal, before, query.limit + 1))
    shown, following = paged(
        found, query.limit, lambda last: cursors.encode(last.feedback.updated_at, last.feedback.id)
    )
    return Page(items=[_item(each) for each in shown], next_cursor=following)


def _view(given: Feedback) -> FeedbackView:
    return FeedbackView(
        id=given.id,
        thread_id=given.thread_id,
        message_id=given.message_id,
        rating=given.rating,
        comment=given.comment,
        updated_at=iso(given.updated_at),
    )


def _item(listed: feedback.Listed) -> FeedbackItem:
    given = listed.feedback
    return FeedbackItem(
        **dict(_view(given)),
        run_id=given.run_id,
        agent=given.agent,
        user=given.user,
        staff=tenants.is_staff(given.user) or None,
        answer=listed.answer,
        question=listed.question,
    )
