"""Splits what a tool returned into the text of its result and the files that go with it."""

import dataclasses
import mimetypes
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

import filetype
from pydantic import BaseModel

from agui_server.core.base.errors import OutcomeUnknown
from agui_server.core.base.text import MAX_DEPTH, dump_json, jsonable, parse_json
from agui_server.core.content.attachments import Attachment, Media, display_name, from_base64
from agui_server.tools.tables import NoData, plain_data

SHORT_BYTES = 1024
"""Up to this length, bytes that are no picture or PDF stay in the text as base64. They may be a hash or an id."""

_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff[\xc0-\xfe]|GIF8[79]a|RIFF....(WEBP|WAVE)|%PDF-", re.DOTALL
)
_DATA_URL = r"data:((?:image|audio|video)/[\w.+-]+|application/pdf);base64,([A-Za-z0-9+/]++={0,2})"
_WHOLE_DATA_URL = re.compile(_DATA_URL)
_QUOTED_DATA_URL = re.compile(rf'(?<!\\)"({_DATA_URL})"')


class Returned(NamedTuple):
    text: str
    files: Sequence[Media] = ()
    """Each has a name. Where one stood inside data, the text has `[file: NAME]`."""


class ErrorWithFiles(OutcomeUnknown):
    """A failure that comes with files, such as a screenshot of the page on which a click failed.

    An MCP server reports its unplanned errors this way too, so the call may have taken effect.
    """

    def __init__(self, message: str, files: Sequence[Media]) -> None:
        super().__init__(message)
        self.files = list(files)


def split(value: Any, stem: str) -> Returned:
    """Never raises, since the call has run by now. Files without a name are named after `stem`."""
    found = _Files(stem)
    try:
        return Returned(_text(value, found), found.files)
    except Exception as error:
        text = f"The call succeeded, but its result cannot be written as JSON: {error}"
        return Returned(text, found.files)


def split_json(text: str, stem: str) -> Returned:
    """For a front-end result, which is text already. Takes out each data URL that is a whole JSON string."""
    found = _Files(stem)
    if found.take(text):
        return Returned("", found.files)
    try:
        parse_json(text)
    except ValueError:
        return Returned(text)
    rest = _QUOTED_DATA_URL.sub(lambda url: dump_json(found.take(url[1]) or url[1]), text)
    return Returned(rest, found.files)


def _text(value: Any, found: "_Files") -> str:
    if found.take(value):
        return ""
    items = [value]
    if isinstance(value, list | tuple):
        beside = [item for item in value if not found.take(item)]
        # A list that holds files is a message in parts, such as a caption and a picture.
        items = beside if len(beside) < len(value) else items
    plain = (found.without_files(item) for item in items)
    return "\n".join(item if isinstance(item, str) else dump_json(jsonable(item)) for item in plain)


class _Files:
    """Collects the files in one result."""

    def __init__(self, stem: str) -> None:
        self.files: list[Media] = []
        self._stem = stem

    def take(self, value: Any) -> str | None:
        """If `value` is a file, keep it and return the words that stand for it."""
        if (file := _as_file(value)) is None:
            return None
        number = f"-{len(self.files) + 1}" if self.files else ""
        suffix = mimetypes.guess_extension(file.media_type.partition(";")[0]) or ""
        name = display_name(file.filename or f"{self._stem}{number}{suffix}")
        self.files.append(dataclasses.replace(file, filename=name))
        return f"[file: {name}]"

    def without_files(self, value: Any, depth: int = MAX_DEPTH) -> Any:
        """`value` with files taken out and tables made plain. It is the same object if it holds neither."""
        if value is None or isinstance(value, int | float):
            return value
        if words := self.take(value):
            return words
        if isinstance(value, str | bytes | bytearray | type):
            return value
        if depth < 0:
            raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
        if isinstance(value, Iterator):
            value = list(value)
        if isinstance(value, Mapping):
            changed = self._changed(value, depth)
            return {**value, **changed} if changed else value
        if isinstance(value, list | tuple | deque | Set | ValuesView):
            changed = self._changed(dict(enumerate(value)), depth)
            return [changed.get(index, item) for index, item in enumerate(value)] if changed else value
        if isinstance(value, BaseModel):
            return self._from_model(value, depth)
        if dataclasses.is_dataclass(value):
            hidden = {name for name, f in getattr(value, "__pydantic_fields__", {}).items() if f.exclude}
            fields = {
                f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.name not in hidden
            }
            changed = self._changed(fields, depth)
            return fields | changed if changed else value
        return self._from_table(value, depth)

    def _changed(self, members: Mapping[Any, Any], depth: int) -> dict[Any, Any]:
        """The members that held a file or a table, as they are without it."""
        pairs = ((key, item, self.without_files(item, depth - 1)) for key, item in list(members.items()))
        return {key: plain for key, item, plain in pairs if plain is not item}

    def _from_model(self, model: BaseModel, depth: int) -> Any:
        """The model's own serializers still write its other fields, and what it excludes stays out."""
        declared = type(model).model_fields
        shown = {name: item for name, item in model if name not in declared or not declared[name].exclude}
        if not (changed := self._changed(shown, depth)):
            return model
        if model.__pydantic_root_model__:
            return changed["root"]
        aliases = {name: field.serialization_alias for name, field in declared.items()}
        rest = model.model_dump(mode="json", by_alias=True, exclude=set(changed), fallback=jsonable)
        return rest | {aliases.get(name) or name: item for name, item in changed.items()}

    def _from_table(self, value: Any, depth: int) -> Any:
        if isinstance(value, Sequence):
            return value
        try:
            data = plain_data(value)
        except NoData as problem:
            return f"Error: the call was carried out, but its result is {problem}"
        return value if data is value else self.without_files(data, depth - 1)


def _as_file(value: Any) -> Media | None:
    match value:
        case str():
            if url := _WHOLE_DATA_URL.fullmatch(value):
                with suppress(ValueError):
                    return Media(url[1], from_base64(url[2]))
        case Media() | Attachment():
            # A CSV report is as easily given as text.
            data: Any = value.data
            return Media(
                value.media_type, data.encode() if isinstance(data, str) else _bytes(data), value.filename
            )
        case bytes() | bytearray() | memoryview() | BytesIO():
            data = _bytes(value)
            if len(data) > SHORT_BYTES or _SIGNATURE.match(data) or isinstance(value, BytesIO):
                return Media(filetype.guess_mime(data) or "", data)
        # Pillow's images offer this method, for notebooks.
        case _ if hasattr(type(value), "_repr_png_") and isinstance(png := value._repr_png_(), bytes):
            return Media("image/png", png)
    return None


def _bytes(data: Any) -> bytes:
    return data.getvalue() if isinstance(data, BytesIO) else bytes(memoryview(data))
