"""The cards in Slack that may still have to be updated."""

from sqlalchemy import bindparam, delete
from sqlalchemy.dialects.postgresql import insert

from agui_server.core.ops.slack import Card
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import slack_cards

rows = Rows(Card, slack_cards, counted=False)

_OF_CALL = Query(rows.select("call_id").order_by(slack_cards.c.interrupt_id))
_NEW = insert(slack_cards).values({name: bindparam(name) for name in rows.inserted})
_PUT = Query(
    _NEW.on_conflict_do_update(
        index_elements=list(slack_cards.primary_key),
        set_={name: _NEW.excluded[name] for name in ("channel_id", "ts", "shown")},
    )
)
_FORGET = Query(delete(slack_cards).where(slack_cards.c.call_id == bindparam("call_id")))
_TAKE = Query(delete(slack_cards).where(slack_cards.c.owner == bindparam("owner")).returning(*rows.columns))


def of_call(tx: Tx, call_id: str) -> list[Card]:
    return rows.all(tx, _OF_CALL, call_id=call_id)


def put(tx: Tx, card: Card) -> None:
    tx.all(_PUT, **rows.values(card))


def forget(tx: Tx, call_id: str) -> None:
    tx.all(_FORGET, call_id=call_id)


def take(tx: Tx, owner: str) -> list[Card]:
    """Forget a user's cards, and return them."""
    return rows.all(tx, _TAKE, owner=owner)
