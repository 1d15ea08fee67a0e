"""Files as content parts. Only `data:` URIs are built, so there is nothing for a library to fetch."""

import re
import unicodedata
from base64 import b64encode

from agui_server.core.base.text import Json, clean_text
from agui_server.core.responders.model import Media
from agui_server.models.target import Target

_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_AUDIO = {"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}


def media_part(media: Media, target: Target, *, skip: bool) -> Json:
    """The file in a form that the model takes, or else a text part that says it was left out."""
    kind = media.media_type.partition(";")[0].strip().lower().replace("image/jpg", "image/jpeg")
    name = _safe_name(media.filename)
    if kind.startswith("text/") or kind == "application/json":
        text = clean_text(media.data.decode("utf-8-sig", "replace"))
        return {"type": "text", "text": f"[The attached file {name}]\n{text}"}
    if skip or not media.data or not _takes(target, kind):
        kind = re.sub(r"[^\w/.+-]", "", kind)[:80]
        note = f"[The attached file {name} ({kind}) was skipped: you cannot read it in this form.]"
        return {"type": "text", "text": note}
    data = b64encode(media.data).decode()
    if kind in _AUDIO:
        return {"type": "input_audio", "input_audio": {"data": data, "format": _AUDIO[kind]}}
    uri = f"data:{kind};base64,{data}"
    if kind in _IMAGES:
        return {"type": "image_url", "image_url": {"url": uri}}
    return {"type": "file", "file": {"filename": f"{name}.pdf", "file_data": uri}}


def _takes(target: Target, kind: str) -> bool:
    if kind in _IMAGES:
        # An unlisted model gets the image. If it refuses, the request is repeated without.
        return not target.facts or bool(target.facts.get("supports_vision"))
    if kind == "application/pdf":
        return bool(target.facts.get("supports_pdf_input"))
    return kind in _AUDIO and bool(target.facts.get("supports_audio_input"))


def _safe_name(filename: str) -> str:
    """The stem in ASCII letters, digits and hyphens, which is all that the strictest provider allows."""
    stem = unicodedata.normalize("NFKD", filename.rpartition(".")[0] or filename)
    return "-".join(re.findall(r"[A-Za-z0-9]+", stem.encode("ascii", "ignore").decode()))[:60] or "file"
