"""What to leave out of a request that the provider has refused, so that it takes the rest."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, islice

from agui_server.core.base.text import Json
from agui_server.core.responders.model import Media, ModelRequest
from agui_server.models.dialects.base import Dialect
from agui_server.models.failures import Failure
from agui_server.models.prompt import EARLIER_REASONING, Prompt, UserTurn

FILE_ATTEMPTS = 40
"""How many choices of files are tried, before all are left out."""

_NOT_TAKEN = re.compile(
    r"unsupported|(not|n't) support|unrecognized|unknown|not (permitted|allowed|enabled)|deprecated"
    r"|may (not|only) be|must be verified|only (supported|enabled)",
    re.IGNORECASE,
)
_ABOUT_REASONING = re.compile(
    r"signature|bound to a different|encrypted.content|thinking.{0,40} blocks?\b|item .{0,120}(not found|required)",
    re.IGNORECASE,
)
_ABOUT_PICTURES = re.compile(r"image|audio|multimodal|mmproj|\bvision", re.IGNORECASE)
_ABOUT_FILES = re.compile(
    rf"{_ABOUT_PICTURES.pattern}|\bpdf\b|document\b|\bfile|media|mime|content.{{0,12}}type", re.I
)
_NO_FILES = re.compile(r"mmproj|not a multimodal|(not|n't) support (image|vision|multimodal)", re.IGNORECASE)


class Draft:
    """One request, as it is cut down after each refusal."""

    def __init__(self, request: ModelRequest, dialect: Dialect, without: frozenset[str]) -> None:
        self._request, self._dialect = request, dialect
        self.without = without
        self._refused: tuple[str, ...] = ()
        self._choices: Iterator[tuple[str, ...]] | None = None
        self._blamed: dict[str, str] = {}
        """Each part that has been tried without, and the words of the refusal that led to that."""
        self.prompt, self.body = self._write(without)
        self._whole = self.prompt

    @property
    def refused_files(self) -> list[Media]:
        return [self._whole.files[digest].media for digest in self._refused]

    def body_for(self, other: ModelRequest) -> Json:
        """The body as it is now, with the instructions, messages and results of a request that differs only in them."""
        if other is self._request:
            return self.body
        prompt = Prompt(other, self._dialect.target, self.without, self._refused)
        # Signed reasoning that is bound to the real history would be left out of the other.
        prompt.turns = [
            theirs if isinstance(theirs, UserTurn) else ours
            for theirs, ours in zip(prompt.turns, self.prompt.turns, strict=True)
        ]
        return self._dialect.body(prompt)

    def cut_down(self, failure: Failure) -> bool:
        """Leave out what the provider may have refused. False if that leaves nothing more to try."""
        if failure.lasting:
            return False
        invalid = failure.status in (400, 415, 422) and not failure.overflow
        about_reasoning = (invalid or failure.status == 404) and _ABOUT_REASONING.search(failure.text)
        if about_reasoning and self._leave_out(EARLIER_REASONING, failure):
            return True
        if invalid and _NOT_TAKEN.search(failure.text):
            for name, pattern in self._dialect.optional.items():
                if re.search(pattern, failure.text, re.IGNORECASE) and self._leave_out(name, failure):
                    return True
        if invalid and self._leave_out("output_schema", failure):
            return True
        # llama.cpp refuses a picture with a 500, and OpenRouter with a 404.
        about_pictures = failure.status in (404, 500) and _ABOUT_PICTURES.search(failure.text)
        about_files = bool(about_pictures or (invalid and _ABOUT_FILES.search(failure.text)))
        if invalid or about_files or failure.status == 413:
            self._choices = self._choices or self._file_choices(failure, about_files)
            if choice := next(self._choices, None):
                self._refused = choice
                # The same refusal came without these parts, so they were not its cause.
                self.without -= {name for name, text in self._blamed.items() if text == failure.text}
                self.prompt, self.body = self._write(self.without)
                return True
        return False

    def _write(self, without: frozenset[str]) -> tuple[Prompt, Json]:
        prompt = Prompt(self._request, self._dialect.target, without, self._refused)
        return prompt, self._dialect.body(prompt)

    def _leave_out(self, name: str, failure: Failure) -> bool:
        """False if the request does not have that part, or has had this refusal without it too."""
        if self._blamed.get(name) == failure.text:
            return False
        prompt, body = self._write(self.without | {name})
        if body == self.body:
            return False
        self._blamed[name] = failure.text
        self.without, self.prompt, self.body = self.without | {name}, prompt, body
        return True

    def _file_choices(self, failure: Failure, about_files: bool) -> Iterator[tuple[str, ...]]:
        """Sets of files to leave out, the smallest and likeliest first.

        Providers seldom say which file they refuse. A refused request costs nothing, and the first that is taken
        gives the answer, so trying them in turn finds the file without paying for a probe.
        """
        files = self._whole.files
        everything, new = tuple(reversed(files)), tuple(reversed(self._whole.new_files))
        choices: Iterator[tuple[str, ...]]
        if failure.status == 413:
            largest = sorted(files, key=lambda digest: -len(files[digest].media.data))
            choices = (tuple(largest[:count]) for count in range(1, len(largest)))
        elif _NO_FILES.search(failure.text):
            choices = iter(())
        elif about_files:
            groups = (group for size in range(2, len(new)) for group in combinations(new, size))
            choices = chain(combinations(new, 1), groups, [new], combinations(everything, 1))
        else:
            choices = combinations(new, 1)
        tried: set[frozenset[str]] = {frozenset()}
        for choice in chain(islice(choices, FILE_ATTEMPTS), [new, everything]):
            if frozenset(choice) not in tried:
                tried.add(frozenset(choice))
                yield choice
