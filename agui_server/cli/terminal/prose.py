"""Markdown that is shown while it is being written."""

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.segment import Segment

from agui_server.cli.inert import inert

# HTML and link definitions are read as plain text. Rich would drop them, and with them the <T> of List<T>.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("reference")
_REPARSE_FREELY = 4_000


class Prose(Markdown):
    """Markdown that is safe to print, whoever wrote it."""

    def __init__(self, text: str) -> None:
        # Addresses are printed, since a terminal's hyperlink would hide where it leads.
        super().__init__("", hyperlinks=False, code_theme="ansi_dark")
        self.parsed = _PARSER.parse(inert(text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # Parsing decodes entities and addresses, which can bring control characters back.
        for part in super().__rich_console__(console, options):
            for segment in [part] if isinstance(part, Segment) else console.render(part, options):
                yield Segment(inert(segment.text), segment.style)


class Draft:
    """A growing text. Blocks that can no longer change are taken out, so that only its end is ever redrawn."""

    def __init__(self) -> None:
        self._text = ""
        self._parsed_length = 0

    def add(self, delta: str) -> str:
        """Add text, and take out the blocks that are now complete."""
        self._text += delta
        # One very long block is parsed again only each time that it has grown by a tenth.
        if "\n" not in delta or _REPARSE_FREELY < len(self._text) < self._parsed_length * 1.1:
            return ""
        lines = self._text.split("\n")
        # The unfinished line is left out: its next character may decide which block it belongs to.
        tokens = _PARSER.parse(inert("\n".join(lines[:-1]) + "\n"))
        last = max((token.map[0] for token in tokens if token.level == 0 and token.map), default=0)
        self._text = "\n".join(lines[last:])
        self._parsed_length = len(self._text)
        return "\n".join(lines[:last])

    def take(self) -> str:
        text, self._text, self._parsed_length = self._text, "", 0
        return text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Draw only as much of the end as fits the screen, since lines that have scrolled off cannot be redrawn."""
        lines = console.render_lines(Prose(self._text[-_REPARSE_FREELY:]), options, pad=False, new_lines=True)
        for line in lines[-max(console.height - 3, 1) :]:
            yield from line
