"""Reasoning that a local model writes between tags, at the start of its text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}
_END = "</think>"
_QUOTED = re.compile(r"""<think>|[ `"']\Z""")


@dataclass(slots=True)
class ChatTemplate:
    """What a model's answers have shown of the template that its server puts around the prompt."""

    opens_tag: bool = False
    """It ends in `<think>`, so an answer begins with reasoning and holds only the closing tag."""


class ThinkTags:
    """Splits a text that is cut anywhere into reasoning and the answer.

    Where the `template` opens the tag, the first answer shows that only at its closing tag. The text before it is
    then retracted and given as reasoning, and later answers are read as reasoning from their start.
    """

    def __init__(
        self,
        think: Callable[[str], None],
        say: Callable[[str], None],
        retract: Callable[[], None],
        template: ChatTemplate | None,
    ) -> None:
        self._think, self._say, self._retract = think, say, retract
        self._template = template
        self._assumed: ChatTemplate | None = None
        """Set if only this template's word says that the text began as reasoning."""
        self._said: list[str] = []
        self._tail = ""
        self._closing: str | None = None
        self._held = ""
        self._space: list[str] = []
        self._answering = False
        self.written: list[str] = []
        """The reasoning with its tags, as the model wrote it."""

    def feed(self, piece: str) -> None:
        if self._answering:
            self._answer(piece)
            return
        text, self._held = self._held + piece, ""
        while text:
            text = self._inside(text, self._closing) if self._closing else self._outside(text)

    def expect_no_reasoning(self) -> None:
        """The server gives reasoning apart, or a call has begun, so from here a lone closing tag is only text."""
        self._template = None

    def close(self, *, whole: bool) -> None:
        """`whole` says that the model ended the text itself."""
        if self._closing and self._assumed and whole:
            # The tag was never closed, so the template no longer opens it, and this was the answer.
            self._assumed.opens_tag = False
            self._say("".join(self.written) + self._held)
            self.written.clear()
        elif self._closing:
            self._think(self._held)
            self.written.append(self._held + self._closing)
        elif not self._answering:
            self._begin_answer(self._held)

    def _outside(self, text: str) -> str:
        words = text.lstrip()
        self._space.append(text[: len(text) - len(words)])
        for opening, closing in _TAGS.items():
            if words.startswith(opening):
                self.written += [*self._space, opening]
                self._closing, self._space = closing, []
                return words[len(opening) :]
            if words.startswith(closing):  # The chat template opened the tag, and the model thought nothing.
                self.written += [*self._space, closing]
                self._space = []
                return words[len(closing) :]
        if any(tag.startswith(words) for pair in _TAGS.items() for tag in pair):
            self._held = words
        elif self._template and self._template.opens_tag and not self.written:
            self._closing, self._assumed, self._space = _END, self._template, []
            return words
        else:
            self._begin_answer(words)
        return ""

    def _inside(self, text: str, closing: str) -> str:
        thought, closed, rest = text.partition(closing)
        if closed:
            self._closing = self._assumed = None
        elif (at := text.rfind(closing[0])) >= 0 and closing.startswith(text[at:]):
            thought, self._held = text[:at], text[at:]
        self._think(thought)
        self.written.append(thought + closed)
        return rest

    def _begin_answer(self, words: str) -> None:
        self._answering = True
        if self.written:
            self._template = None
            self.written += self._space
            self._say(words)
        else:
            self._answer("".join(self._space) + words)

    def _answer(self, piece: str) -> None:
        """Pass on a piece of what seems to be the answer, unless it ends reasoning that the template opened."""
        if template := self._template:
            self._said.append(piece)
            self._tail = self._tail[-len(_END) :] + piece
            if _END in self._tail:
                self._template = None
                thought, _, rest = "".join(self._said).partition(_END)
                # An answer may speak of the tag, in a sentence or in a block of code.
                if not _QUOTED.search(thought) and thought.count("```") % 2 == 0:
                    template.opens_tag = True
                    self._retract()
                    self._think(thought)
                    self.written.append(thought + _END)
                    self._answering, self._space = False, []
                    self.feed(rest)
                    return
        self._say(piece)
