"""Several models, tried in order."""

import logging
from collections.abc import AsyncGenerator, Sequence
from contextlib import AsyncExitStack, aclosing

from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.responders import call_log
from agui_server.core.responders.model import Delta, Model, ModelRequest

log = logging.getLogger(__name__)


class Fallbacks(call_log.Logged):
    """The next model answers only if the one before failed without a word, so answers are never mixed."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models = models
        self._started = AsyncExitStack()

    async def start(self) -> None:
        async with AsyncExitStack() as stack:
            for model in self.models:
                await model.start()
                stack.push_async_callback(model.aclose)
            self._started = stack.pop_all()

    async def aclose(self) -> None:
        await self._started.aclose()

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        errors: list[ModelError] = []
        calls = call_log.current.get() or call_log.CallLog()
        for model in self.models:
            answering, calls.fallback = False, bool(errors)
            await calls.asking(model, request)
            try:
                async with aclosing(model.stream(request)) as deltas:
                    async for delta in deltas:
                        answering = True
                        yield delta
                return
            except ModelError as error:
                calls.failed(error)
                # The runtime cures the first model's overflow by shortening the history.
                if answering or (isinstance(error, ContextOverflow) and not errors):
                    raise
                log.warning("Model %d of %d failed. %s", len(errors) + 1, len(self.models), error.message)
                errors.append(error)
        for overflow in errors:
            if isinstance(overflow, ContextOverflow):
                raise overflow
        first = errors[0]
        message = f"Every fallback failed too. {first.message}"
        raise ModelError(message, code=first.code, retry_after=first.retry_after)
