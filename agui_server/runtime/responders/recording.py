"""Stores each request of a run before it is sent, where the server has `record_prompts`."""

import asyncio
import logging
from functools import partial

from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Ticket
from agui_server.core.responders.call_log import CallLog
from agui_server.core.responders.recorded import Outgoing
from agui_server.runtime.base.lease import Lease
from agui_server.store import messages, prompts, threads
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

RECORD_SECONDS = 10


def call_log(lease: Lease) -> CallLog:
    return CallLog(partial(_record, lease) if lease.rt.record_prompts else None)


async def _record(lease: Lease, outgoing: Outgoing) -> str:
    prompt_id, ticket, db = new_id("prompt"), lease.ticket, lease.rt.db
    try:
        async with asyncio.timeout(RECORD_SECONDS):
            # By the stored results, since a tool may have been removed or made public after it ran.
            private = await db.read(partial(messages.private_tools, thread_id=ticket.thread_id))
            data = await asyncio.to_thread(lambda: prompts.compress(outgoing.write(private)))
            prompt = prompts.Prompt(
                thread_id=ticket.thread_id,
                id=prompt_id,
                run=ticket.run,
                at=now(),
                model=outgoing.model,
                format=outgoing.format,
                size=len(data),
                data=data,
            )
            await db.write(partial(_store, ticket, prompt))
    except Exception as error:
        # The error's text may quote the request.
        log.warning("A request to a model could not be recorded (%s)", type(error).__name__)
    return prompt_id


def _store(ticket: Ticket, prompt: prompts.Prompt, tx: Tx) -> None:
    thread = threads.lock(tx, ticket.thread_id)
    if thread and (thread.run, thread.epoch) == (ticket.run, ticket.epoch):
        prompts.add(tx, prompt)
