"""Reasoning that a local model writes between tags, at the start of its text."""

from collections.abc import Callable

_TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}


class ThinkTags:
    """Splits a text that is cut anywhere. Once the answer itself has begun, a tag is only text."""

    def __init__(self, think: Callable[[str], None], say: Callable[[str], None]) -> None:
        self._think, self._say = think, say
        self._closing: str | None = None
        self._held = ""
        self._space: list[str] = []
        self.passed = False
        """The answer itself has begun."""
        self.written: list[str] = []
        """The reasoning with its tags, as the model wrote it."""

    def feed(self, piece: str) -> None:
        if self.passed:
            self._say(piece)
            return
        text, self._held = self._held + piece, ""
        while text:
            text = self._inside(text, self._closing) if self._closing else self._outside(text)

    def close(self) -> None:
        if self._closing:
            self._think(self._held)
            self.written.append(self._held + self._closing)
        elif not self.passed:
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
        else:
            self._begin_answer(words)
        return ""

    def _inside(self, text: str, closing: str) -> str:
        thought, closed, rest = text.partition(closing)
        if closed:
            self._closing = None
        elif (at := text.rfind(closing[0])) >= 0 and closing.startswith(text[at:]):
            thought, self._held = text[:at], text[at:]
        self._think(thought)
        self.written.append(thought + closed)
        return rest

    def _begin_answer(self, words: str) -> None:
        self.passed = True
        if self.written:
            self.written += self._space
            self._say(words)
        else:
            self._say("".join(self._space) + words)
