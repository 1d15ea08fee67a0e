"""Prints a run's events. Text from outside is always escaped by `inert`, and never read as rich's markup."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ag_ui import core as agui
from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from agui_client import Preview
from agui_server.cli import wording
from agui_server.cli.inert import inert, inert_line
from agui_server.cli.terminal.prose import Draft, Prose
from agui_server.core.base.text import Json, parse_json
from agui_server.core.calls.fates import LABELS, Fate
from agui_server.core.calls.fields import fields_of, in_one_line, readable

_LEVELS = {"success": "green", "warning": "yellow", "error": "red"}
_TITLES = {"question": "Question", "unknown_outcome": "Outcome unknown", "paused": "Paused"}


class Screen:
    def __init__(self) -> None:
        self.console = Console(markup=False, emoji=False, highlight=False)
        self._spinner = Spinner("dots", style="dim")
        self._draft = Draft()
        self._shown: set[str] = set()
        self._calls: dict[str, list[str]] = {}
        self._tools: dict[str, str] = {}
        self._own = False
        self._after_prose = False

    def note(self, text: str, style: str = "dim") -> None:
        self.console.print(Text(inert(text), style), soft_wrap=True)
        self._after_prose = False

    def forget(self) -> None:
        """Forget which messages were printed, when the chat moves to another thread."""
        self._shown.clear()

    @contextmanager
    def streaming(self, *, own: bool) -> Iterator[None]:
        """Show a spinner and the growing answer. With `own`, the run's message was typed here and is not echoed."""
        self._own, self._after_prose = own, False
        self.status("Waiting")
        try:
            if self.console.is_interactive:
                view = Group(self._draft, self._spinner)
                with Live(view, console=self.console, transient=True, refresh_per_second=10):
                    yield
            else:
                yield
        finally:
            self._prose(self._draft.take())

    def status(self, text: str) -> None:
        self._spinner.update(text=Text(f"{_brief(text)}…", "dim"))

    def show(self, event: agui.Event) -> None:
        match event:
            case agui.RunStartedEvent():
                self.status("Working")
                self._messages(event.input.messages if event.input else ())
            case agui.MessagesSnapshotEvent():
                self._messages(event.messages)
            case agui.ReasoningStartEvent():
                self.status("Thinking")
            case agui.TextMessageStartEvent():
                self._shown.add(event.message_id)
                self.status("Writing")
            # Only the agent's own text is shown. Specialists write side by side, so theirs would be jumbled.
            case agui.TextMessageContentEvent(subagent_run_id=None):
                self._prose(self._draft.add(event.delta))
            case agui.TextMessageEndEvent(subagent_run_id=None):
                self._prose(self._draft.take())
                self._sources(event.metadata)
            case agui.ToolCallStartEvent():
                self._calls[event.tool_call_id] = [event.tool_call_name]
                self.status(readable(event.tool_call_name))
            case agui.ToolCallArgsEvent() if event.tool_call_id in self._calls:
                self._calls[event.tool_call_id].append(event.delta)
            case agui.ToolCallEndEvent() if event.tool_call_id in self._calls:
                name, *pieces = self._calls.pop(event.tool_call_id)
                self._call(event.tool_call_id, name, "".join(pieces), event.metadata)
            case agui.ToolCallResultEvent():
                self._result(event.message_id, event)
                self.status("Working")
            case agui.ActivitySnapshotEvent():
                self._activity(event.message_id, event.activity_type, event.content)
            case agui.SubagentStartedEvent():
                self._row(f"» {_brief(event.name)}: {_brief(event.description or 'started')}", "dim")
            case agui.RunFinishedEvent(outcome=agui.RunFinishedCancelledOutcome()):
                reason = (event.metadata or {}).get("reason", "stopped")
                self.note(
                    "Stopped." if reason == "stopped" else f"Stopped: {reason.replace('_', ' ')}.", "yellow"
                )
            case agui.RunFinishedEvent(metadata={"ending": {"error": cause, "final": True}}):
                self.note(f"The last run failed. {cause}", "red")
            case agui.RunFinishedEvent(metadata={"ending": {"error": cause}}):
                self.note(f"The last run failed. {cause} /retry goes on from there.", "red")

    def card(self, interrupt: agui.Interrupt) -> None:
        """Print an approval or a question. Nothing is shortened, since the person decides on what they see."""
        facts = interrupt.metadata or {}
        title = _TITLES.get(facts.get("kind", ""), "Approval")
        parts: list[Text | Table] = [Text(inert(wording.reason(facts)), "bold")]
        if interrupt.reason == "tool_call":
            title += f": {facts.get('tool', '')}"
            parts += _sheets(facts)
        parts += [
            Text(f"{n}. {inert_line(str(option))}") for n, option in enumerate(facts.get("options", ()), 1)
        ]
        parts += [Text(inert_line(line), "cyan") for line in wording.changes(facts)]
        parts += _warnings(facts)
        if roles := wording.roles(facts):
            parts.append(Text(inert_line(f"Waits for someone with the role {roles}"), "dim"))
        if facts.get("quorum", 1) > 1:
            parts.append(Text(f"{len(facts['approvedBy'])} of {facts['quorum']} approvals so far", "dim"))
        if "deadline" in facts:
            parts.append(Text(f"Expires {inert_line(facts['deadline'])}", "dim"))
        self._panel(title, parts)

    def preview(self, interrupt: agui.Interrupt, shown: Preview) -> None:
        """Print how the server describes a call with the arguments that the person has just edited."""
        facts = wording.edited(interrupt.metadata or {}, shown)
        self._panel(
            "As edited", [Text(inert(wording.reason(facts)), "bold"), *_sheets(facts), *_warnings(facts)]
        )

    def _panel(self, title: str, parts: Sequence[Text | Table]) -> None:
        heading = Text(inert_line(title))
        self.console.print(
            Panel(Group(*parts), title=heading, title_align="left", border_style="yellow", expand=False)
        )

    def _row(self, text: str, style: str) -> None:
        self.console.print(Text(inert(text), style), no_wrap=True, overflow="ellipsis")
        self._after_prose = False

    def _first_time(self, name: str) -> bool:
        known = name in self._shown
        self._shown.add(name)
        return not known

    def _prose(self, text: str) -> None:
        if not text.strip():
            return
        if not self.console.is_terminal:
            self.console.out(inert(text).rstrip("\n"), end="\n\n")
            return
        lines = self.console.render_lines(Prose(text), pad=False, new_lines=True)
        while lines and not "".join(segment.text for segment in lines[0]).strip():
            del lines[0]
        gap = [Segment.line()] if self._after_prose else []
        self.console.print(Segments([*gap, *(segment for line in lines for segment in line)]), end="")
        self._after_prose = True

    def _messages(self, messages: Sequence[agui.Message]) -> None:
        for message in messages:
            match message:
                case agui.UserMessage() if self._first_time(message.id) and not self._own:
                    self.note(
                        f"\n> {' '.join([_text(message.content), *_files(message.content)]).strip()}", "bold"
                    )
                case agui.AssistantMessage(subagent_run_id=None):
                    if self._first_time(message.id):
                        self._prose(message.content or "")
                        self._sources(message.metadata)
                    for call in message.tool_calls or ():
                        self._call(call.id, call.function.name, call.function.arguments, call.metadata)
                case agui.ToolMessage(subagent_run_id=None):
                    self._result(message.id, message)
                # The history also holds the last progress of calls that have ended.
                case agui.ActivityMessage() if message.activity_type != "progress":
                    self._activity(message.id, message.activity_type, message.content)

    def _call(self, call_id: str, name: str, arguments: str, metadata: Json | None) -> None:
        self._tools[call_id] = name = readable(name)
        if self._first_time(call_id):
            self._row(f"• {_brief(name)}  {_brief(_arguments(arguments, metadata))}".rstrip(), "cyan")

    def _result(self, message_id: str, result: agui.ToolCallResultEvent | agui.ToolMessage) -> None:
        """Print a result with its tool's name, since the results of parallel calls come in any order."""
        if self._first_time(message_id):
            facts = result.metadata or {}
            fate: Fate = (
                facts["fate"]
                if facts.get("fate") in LABELS
                else ("failed" if getattr(result, "error", None) else "done")
            )
            said = facts.get("why") or ("" if fate == "declined" else _text(result.content))
            tool = _brief(self._tools.pop(result.tool_call_id, "call"))
            style = "dim" if fate == "done" else "yellow"
            self._row(f"  ↳ {tool} {LABELS[fate].lower()}: {_brief(_in_words(said))}".rstrip(": "), style)
            for file in _files(result.content):
                self.note(f"    {file}")

    def _sources(self, metadata: Json | None) -> None:
        """Print an answer's sources. Each address is written out, since a title can claim anything."""
        citations = (metadata or {}).get("citations")
        cited = [each for each in citations if isinstance(each, dict)] if isinstance(citations, list) else []
        for number, each in enumerate(cited, 1):
            title = _brief(str(each.get("title") or ""))
            self.note(" ".join(filter(None, [f"[{number}]", title, inert_line(str(each.get("url", "")))])))

    def _activity(self, message_id: str, kind: str, content: Json) -> None:
        if kind == "progress":
            total = f" of {content['total']:g}" if "total" in content else ""
            self.status(f"{content.get('message', '')} {content['done']:g}{total}")
        elif kind == "notification" and self._first_time(message_id):
            lines = map(inert_line, wording.left_behind(content)) if content.get("effects") else []
            text = "\n  - ".join(lines) or content["message"]
            self.note(f"! {text}", _LEVELS.get(content["level"], "blue"))
        elif kind == "external" and self._first_time(message_id):
            self.note(f"← {content['messageType']}: {content['textContent']}", "magenta")


def _arguments(text: str, metadata: Json | None) -> str:
    """A call's arguments in the words of its approval card."""
    with suppress(KeyError, TypeError, AttributeError):  # A client can import calls with any metadata.
        if fields := (metadata or {})["fields"]:
            return in_one_line(fields)
    return _in_words(text)


def _in_words(text: str) -> str:
    """A JSON object as labelled values. Any other text stays as it is."""
    with suppress(ValueError):
        if isinstance(value := parse_json(text), dict):
            return in_one_line(fields_of(value, {}, {})) if value else ""
    return text


def _warnings(facts: Json) -> list[Text]:
    """The lines that say that a call may have run already, or may repeat others."""
    lines = [Text(inert_line(doubt), "bold yellow")] if (doubt := wording.doubt(facts)) else []
    if repeats := wording.repeats(facts):
        lines.append(Text("This may repeat an earlier action:", "bold yellow"))
        lines += [Text(f"- {inert_line(line)}", "yellow") for line in repeats]
    return lines


def _sheets(facts: Json) -> list[Table]:
    """A call's arguments, and the details that its reviewers added."""
    fields = [(each["label"], each["text"]) for each in facts.get("fields", ())]
    details = [
        (name, value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))
        for name, value in facts.get("details", {}).items()
    ]
    return [_table(rows) for rows in (fields, details) if rows]


def _table(rows: Sequence[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", overflow="fold")
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(Text(inert_line(label)), Text("\n".join(map(inert_line, text.split("\n")))))
    return table


def _text(content: str | list[agui.ContentPart]) -> str:
    if isinstance(content, str):
        return content
    return " ".join(part.text for part in content if part.type == "text")


def _files(content: str | list[agui.ContentPart]) -> Iterator[str]:
    """Each file's kind and name, with the path from which the server gives it out."""
    for part in [] if isinstance(content, str) else content:
        if part.type != "text":
            facts = part.metadata if isinstance(part.metadata, dict) else {}
            where = f" /attachments/{facts['attachmentId']}" if "attachmentId" in facts else ""
            yield inert_line(f"[{part.type}: {facts.get('filename', 'file')}]{where}")


def _brief(text: str, limit: int = 160) -> str:
    line = inert_line(" ".join(text[: 4 * limit].split()))
    return line if len(line) <= limit else f"{line[:limit]}…"
