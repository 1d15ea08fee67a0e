"""Takes the results of tools that finish later."""

import hmac
from functools import partial

from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import Conflict, NotFound
from agui_server.core.base.text import secret_hash
from agui_server.core.calls.results import Result
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers, handover
from agui_server.runtime.runs import advance
from agui_server.store import calls, interrupts, threads
from agui_server.store.database import Tx


async def find(rt: Runtime, call_id: str, secret: str) -> Call:
    """The call that this address is for. The secret of any of its attempts will do."""
    call, given = await rt.db.read(partial(calls.get, call_id=call_id)), secret_hash(secret)
    if call is None or not any(hmac.compare_digest(given, each) for each in call.callbacks or ()):
        raise _unknown()
    return call


async def take(rt: Runtime, found: Call, result: Result) -> bool:
    """Finish the call. False if it had this result already."""

    def transaction(tx: Tx) -> bool:
        thread, call = threads.lock(tx, found.thread_id), calls.get(tx, found.id)
        if thread is None or call is None:
            raise _unknown()
        if handover.is_repeated(call, result):
            return False
        if call.state not in ("started", "unknown"):
            raise Conflict("This call is not running, so it takes no result.", code="not_running")
        with Journal(rt, tx, thread) as j:
            if call.state == "started" and call.due is None:
                handover.keep_early(j, call, result)
            else:
                advance.in_a_run(j, partial(_end, call, result))
        return True

    return await rt.db.write(transaction)


def _end(call: Call, result: Result, j: Journal) -> None:
    # The result answers the question of whether the call ran, so people need not.
    if call.interrupt_id and (asked := interrupts.get(j.tx, call.interrupt_id)) and asked.status == "open":
        answers.withdraw(j, asked, None)
    handover.report(j, call, result)


def _unknown() -> NotFound:
    return NotFound("No call has this address. Post to `ctx.callback_url` exactly.", code="unknown_callback")
