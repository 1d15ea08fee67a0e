"""Sends one channel's deliveries from the outbox: each at least once, and in order within its topic.

Each channel has a sender of its own, so one that is down delays no other.
"""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.logs import log_failure
from agui_server.core.ops.deliveries import Delivery, Undelivered, kind_of
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import outbox
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

SEND_SECONDS = 45
CLAIM_SECONDS = 60
"""How long a delivery is hidden from other processes. It is longer than any try, so two never overlap."""

Outcome = Sequence[Delivery] | Undelivered


async def deliver_forever(rt: Runtime, channel: Channel[Runtime]) -> None:
    await channel.timer.repeat(partial(_deliver_due, rt, channel))


async def _deliver_due(rt: Runtime, channel: Channel[Runtime]) -> int | None:
    due = await rt.db.read(partial(outbox.next_due, target=channel.target))
    if due is None or due > now():
        return due
    until = now() + int(CLAIM_SECONDS * 1000)
    claimed = await rt.db.write(
        partial(outbox.claim, target=channel.target, now=now(), until=until, limit=channel.at_once)
    )
    if not claimed:
        # Another process is claiming them just now.
        return now() + 1000
    outcomes = await asyncio.gather(*(_try(rt, channel, delivery) for delivery in claimed))
    await rt.db.write(partial(_record, rt, channel, list(zip(claimed, outcomes, strict=True))))
    if pauses := [each.pause for each in outcomes if isinstance(each, Undelivered) and each.pause]:
        # This sleeps here because a new delivery would wake the timer early.
        await asyncio.sleep(max(pauses))
    return now()


async def _try(rt: Runtime, channel: Channel[Runtime], delivery: Delivery) -> Outcome:
    try:
        async with asyncio.timeout(SEND_SECONDS):
            return await channel.send(rt, delivery)
    except Undelivered as failure:
        return failure
    except Unavailable as error:
        return Undelivered(error.code)
    except TimeoutError:
        return Undelivered("no answer in time")
    except Exception as error:
        log_failure(log, f"Delivery {delivery.id} to {channel.name} broke", error, private=True)
        return Undelivered(type(error).__name__)


def _record(rt: Runtime, channel: Channel[Runtime], outcomes: list[tuple[Delivery, Outcome]], tx: Tx) -> None:
    kind = kind_of(channel.target)
    for delivery, outcome in outcomes:
        if isinstance(outcome, Undelivered):
            result = _record_failure(tx, channel, delivery, outcome)
        else:
            result = "delivered"
            # A delivery that is gone was erased with its user, and then nothing may follow from it.
            if outbox.remove(tx, delivery):
                for each in outcome:
                    outbox.add(tx, each)
        tx.after_commit(rt.metrics.deliveries.labels(kind, result).inc)
        if kind == "webhook":
            tx.after_commit(rt.metrics.webhooks.labels(result).inc)


def _record_failure(tx: Tx, channel: Channel[Runtime], delivery: Delivery, failure: Undelivered) -> str:
    wait = None if failure.final else failure.pause or channel.wait_after(delivery.attempts)
    facts = delivery.id, channel.name, failure.cause
    if wait is None:
        outbox.remove(tx, delivery)
        log.error("Delivery %s to %s failed (%s) for the last time", *facts)
        return "dropped"
    outbox.postpone(tx, delivery, now() + int(wait * 1000))
    log.warning("Delivery %s to %s failed (%s); next try in %s s", *facts, wait)
    return "failed"
