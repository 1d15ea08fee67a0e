"""Files as a provider gets them. Only their bytes are sent, so there is no address for a library to fetch."""

import re
import unicodedata
from dataclasses import dataclass, field
from hashlib import blake2b

from agui_server.core.base.text import Json, clean_text
from agui_server.core.content.attachments import PDF as PDF
from agui_server.core.responders.model import Media
from agui_server.models.exact_json import Base64

_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
AUDIO_FORMATS = {"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}


@dataclass(frozen=True, slots=True)
class File:
    """A picture, a PDF or a recording that the model is believed to take."""

    kind: str
    name: str
    """Safe for every provider, and without an extension."""
    digest: str
    media: Media = field(repr=False)

    @property
    def is_image(self) -> bool:
        return self.kind in _IMAGES

    @property
    def base64(self) -> Base64:
        return Base64(self.media.data)

    @property
    def uri(self) -> Base64:
        return Base64(self.media.data, f"data:{self.kind};base64,")


def prepare(media: Media, facts: Json) -> File | str:
    """The file for a model with these abilities, or the text that takes its place."""
    kind = media.media_type.partition(";")[0].strip().lower().replace("image/jpg", "image/jpeg")
    name = _safe_name(media.filename)
    if is_text(media):
        return f"[The attached file {name}]\n{clean_text(media.data.decode('utf-8-sig', 'replace'))}"
    if not media.data or not _takes(facts, kind):
        return skipped(name, kind)
    return File(kind, name, blake2b(media.data, digest_size=12).hexdigest(), media)


def sees_pictures(facts: Json) -> bool:
    # A model that the catalog does not list gets the image. If it refuses, it is asked again without.
    return bool(facts.get("supports_vision", "litellm_provider" not in facts))


def is_text(media: Media) -> bool:
    return media.media_type.lower().startswith(("text/", "application/json"))


def skipped(name: str, kind: str) -> str:
    kind = re.sub(r"[^\w/.+-]", "", kind)[:80]
    return f"[The attached file {name} ({kind}) was skipped: you cannot read it in this form.]"


def _takes(facts: Json, kind: str) -> bool:
    if kind in _IMAGES:
        return sees_pictures(facts)
    if kind == PDF:
        return bool(facts.get("supports_pdf_input"))
    return kind in AUDIO_FORMATS and bool(facts.get("supports_audio_input"))


def _safe_name(filename: str) -> str:
    """The stem in ASCII letters, digits and hyphens, which is all that the strictest provider allows."""
    stem = unicodedata.normalize("NFKD", filename.rpartition(".")[0] or filename)
    return "-".join(re.findall(r"[A-Za-z0-9]+", stem.encode("ascii", "ignore").decode()))[:60] or "file"
