"""The `approvals` commands, which list and answer open approvals and questions."""

import json
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from agui_server.cli import wording
from agui_server.cli.inert import inert_line
from agui_server.cli.remote import DEFAULT_URL, with_client
from agui_server.core.base.errors import BadRequest
from agui_server.core.base.text import Json, parse_json
from agui_server.core.calls.decoding import decoded

if TYPE_CHECKING:
    from agui_client import Inbox, InboxItem, Preview

T = TypeVar("T")

commands = typer.Typer(
    name="approvals",
    help="List and decide what waits for you. Your key is read from AGUI_API_KEY.",
    no_args_is_help=True,
)

Url = Annotated[str, typer.Option("--url", envvar="AGUI_URL", metavar="URL", help="The server's address.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="As `approvals list` shows it.")]


@commands.command("list")
def list_open(
    url: Url = DEFAULT_URL,
    everything: Annotated[bool, typer.Option("--all", help="Also what you can see but not answer.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Show open approvals and questions, oldest first."""

    async def fetch(inbox: "Inbox") -> list["InboxItem"]:
        return [item async for item in inbox.items(everything=everything)]

    items = _with_inbox(url, fetch)
    if as_json:
        for item in items:
            typer.echo(json.dumps(item.model_dump(mode="json", by_alias=True, exclude_none=True)))
    else:
        typer.echo("\n\n".join(map(_describe, items)) or "Nothing waits for you.")


@commands.command()
def approve(
    interrupt_id: Id,
    url: Url = DEFAULT_URL,
    args: Annotated[
        str | None, typer.Option(metavar="JSON", help="Run it with these arguments instead.")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="Kept in the audit trail.")] = None,
) -> None:
    """Approve a call."""
    edited = None if args is None else _object(args)

    async def send(inbox: "Inbox") -> list[str]:
        if edited is None:
            return [_outcome(await inbox.approve(interrupt_id, reason=reason))]
        asked = await inbox.get(interrupt_id)
        exact = _exact(edited, asked)
        # A settled interrupt has no preview, and sending the same answer again must stay harmless.
        shown = [_previewed(asked, await inbox.preview(asked.id, exact))] if asked.status == "open" else []
        return [*shown, _outcome(await inbox.approve(asked.id, edited_args=exact, reason=reason))]

    typer.echo("\n".join(_with_inbox(url, send)))


@commands.command()
def preview(
    interrupt_id: Id,
    args: Annotated[str, typer.Option(metavar="JSON", help="The edited arguments.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Show how a call would look with other arguments. This decides nothing."""
    edited = _object(args)

    async def fetch(inbox: "Inbox") -> str:
        asked = await inbox.get(interrupt_id)
        return _previewed(asked, await inbox.preview(asked.id, _exact(edited, asked)))

    typer.echo(_with_inbox(url, fetch))


@commands.command()
def decline(
    interrupt_id: Id,
    url: Url = DEFAULT_URL,
    reason: Annotated[str | None, typer.Option(help="The agent reads it.")] = None,
) -> None:
    """Decline a call."""
    item = _with_inbox(url, lambda inbox: inbox.decline(interrupt_id, reason))
    typer.echo(_outcome(item))


@commands.command()
def answer(interrupt_id: Id, text: str, url: Url = DEFAULT_URL) -> None:
    """Answer an agent's question."""
    _with_inbox(url, lambda inbox: inbox.answer(interrupt_id, text))
    typer.echo("Answered.")


def _with_inbox(url: str, work: Callable[["Inbox"], Awaitable[T]]) -> T:
    return with_client(url, lambda client: work(client.inbox))


def _object(text: str) -> Json:
    try:
        found = parse_json(text)
    except ValueError as error:
        raise BadRequest(f"--args is not valid JSON: {error}.") from None
    if not isinstance(found, dict):
        raise BadRequest("""--args must be a JSON object, such as '{"cents": 500}'.""")
    return found


def _exact(edited: Json, item: "InboxItem") -> Json:
    """The tool's schema says which numbers are decimals, whose digits a float would lose on the way."""
    return dict(decoded(edited, item.metadata.get("parameters", {})))


def _previewed(asked: "InboxItem", shown: "Preview") -> str:
    facts = wording.edited(asked.metadata, shown)
    details = f" {json.dumps(shown.details, ensure_ascii=False)}" if shown.details else ""
    return "\n".join(
        [
            inert_line(f"As edited: {wording.reason(facts)}{details}"),
            *_lines([*_fields(facts), *_warnings(facts)]),
        ]
    )


def _fields(facts: Json) -> list[tuple[str, str]]:
    return [("", f"{each['label']}: {each['text']}") for each in facts.get("fields", ())]


def _warnings(facts: Json) -> list[tuple[str, str]]:
    repeats = [("REPEAT?", f"Earlier, {line}") for line in wording.repeats(facts)]
    return [("RAN?", wording.doubt(facts)), *repeats]


def _lines(rows: Iterable[tuple[str, str | None]]) -> list[str]:
    return [f"  {label:<9} {inert_line(text)}" for label, text in rows if text]


def _outcome(item: "InboxItem") -> str:
    facts = item.metadata
    if item.status == "open":
        return f"Your approval counts: {len(facts['approvedBy'])} of {facts['quorum']} so far."
    if item.status == "superseded":
        return (
            f"This request was superseded by {item.superseded_by}. The call runs only once that is approved."
        )
    tool = inert_line(facts["tool"])
    if item.status == "declined" and facts["kind"] == "unknown_outcome":
        return f"{tool} is not run again. It may have run."
    return f"{item.status.capitalize()} {tool}."


def _describe(item: "InboxItem") -> str:
    facts, context = item.metadata, item.context
    needs = [f"role {role}" for role in facts["roles"]]
    needs += [f"role {' or '.join(either)}" for either in facts.get("anyRoles", ())]
    if facts["quorum"] > 1:
        needs.append(f"{facts['quorum']} people")
    if not facts["allowRequester"]:
        needs.append("not the requester")
    rows = [
        ("Asks", wording.reason(facts)),
        ("Call", facts["tool"]),
        *_fields(facts),
        ("--args", json.dumps(facts["args"], ensure_ascii=False) if facts["kind"] == "approval" else ""),
        ("Options", ", ".join(map(str, facts.get("options", ())))),
        ("Details", facts.get("details") and json.dumps(facts["details"], ensure_ascii=False)),
        *(("Edited", line) for line in wording.changes(facts)),
        *_warnings(facts),
        ("For", f"{facts['requester']}, with {item.agent}, in thread {item.thread_id}"),
        ("Why", context.reason),
        ("Request", context.request),
        ("Task", context.goal),
        ("Agent", context.explanation),
        *(("Since", text) for text in context.held),
        ("Needs", ", ".join(needs)),
        ("Approved", ", ".join(facts["approvedBy"])),
        ("Expires", facts.get("deadline")),
        ("Not yours", item.why_not),
    ]
    return "\n".join([f"{item.id}  {item.created_at:%Y-%m-%d %H:%M} UTC", *_lines(rows)])
