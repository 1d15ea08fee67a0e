"""A language model as an agent's responder."""

from functools import partial
from weakref import WeakKeyDictionary

from agui_server.core.base.request import RunRequest
from agui_server.core.base.user import User
from agui_server.core.responders.model import Model
from agui_server.models.chosen import ChosenModels
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.content.context import context_for
from agui_server.runtime.responders.model import history, suggestions
from agui_server.runtime.responders.model.choice import choose
from agui_server.runtime.responders.model.turn import ModelTurn
from agui_server.runtime.responders.pacer import Pacer
from agui_server.runtime.responders.responder import NextTurn, Responder
from agui_server.runtime.runs.follow import Frames
from agui_server.store import briefings


class ModelResponder(Responder):
    def __init__(self, served: Served, model: Model, pacer: Pacer) -> None:
        self._served = served
        self._model = model
        self._pacer = pacer
        self._chosen: WeakKeyDictionary[Lease, Model] = WeakKeyDictionary()

    def prepare(self, j: Journal) -> NextTurn:
        remembered = history.load(j, self._served.agent.memory)
        first_turn = j.run.position == 1 and not j.run.turns
        told = [] if first_turn else briefings.of_thread(j.tx, j.thread.id)
        return NextTurn(partial(ModelTurn, self._model_for, self._pacer, remembered, told))

    async def _model_for(self, lease: Lease) -> Model:
        """A `model` function is asked once for each run, and again by a worker that takes the run over."""
        if not isinstance(self._model, ChosenModels):
            return self._model
        if lease not in self._chosen:
            ctx = context_for(lease.rt, lease.thread, lease.run.id, await lease.state())
            self._chosen[lease] = await choose(lease.rt, self._served.agent, self._model, ctx)
        return self._chosen[lease]

    def after_crash(self, j: Journal) -> None:
        """Asking a model has no effects, so it is safe to ask again."""

    async def suggest(self, rt: Runtime, user: User, request: RunRequest, tool: str | None) -> Frames:
        return await suggestions.ask(rt, user, self._served, self._model, request, tool)
