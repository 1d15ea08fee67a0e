"""What went wrong at a provider, as an error that is safe to show and to log."""

import os
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.base.text import clean_text
from agui_server.models.target import Target

_OVERFLOW = re.compile(
    r"context[_ ]length[_ ]exceeded|ContextWindowExceeded|maximum context length"  # OpenAI, vLLM, LiteLLM
    r"|exceeds? (the )?(\S+ ){0,2}context[_ ](size|window|length|limit)"  # llama.cpp, Ollama, OpenAI
    r"|context (size|window) (has been |was )?exceed|greater than the context length"  # llama.cpp, LM Studio
    r"|longer than the (maximum model|model's context) length|model's context length is only"  # vLLM, SGLang
    r"|(prompt|input) (is )?too long"  # Anthropic, Bedrock
    r"|input token count.{0,30} exceeds the maximum"  # Gemini
    r"|maximum prompt length|reduce the length of the messages|exceeded model token limit",  # xAI, Groq, Kimi
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|insufficient balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"API[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect).{0,3}api.key", re.I)
_STATUS_OF_TYPE = {"invalid_request_error": 400, "authentication_error": 401, "rate_limit_error": 429}
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?"
_URL = re.compile(r"\bhttps?://[^\s'\"]+")
_WORD = re.compile(r"[\w*•…+/=%~-]+(?:\.+[\w*•…+/=%~-]+)*")
_MASKED = re.compile(r"^(sk|gsk|xai|hf)[-_]|^AIza|[*•]{3}|\w(\.{3}|…)\w|[xX]{6}")


class Failure(Exception):
    """A transport's report. Its `text` is the provider's own, so it never leaves this package as it is."""

    def __init__(self, status: int | None, text: str = "", retry_after: float | None = None) -> None:
        super().__init__(status)
        self.status = status
        """None where the connection failed."""
        self.text = text
        self.retry_after = retry_after

    @classmethod
    def of_body(cls, body: Any, status: int | None = None, retry_after: float | None = None) -> "Failure":
        """From an error object. Inside a 200 stream, the object itself tells the status."""
        error = body[0] if isinstance(body, list) and body else body
        error = (error.get("error") or error) if isinstance(error, dict) else error
        if not isinstance(error, dict):
            return cls(status or 500, str(error), retry_after)
        code, kind = error.get("code"), str(error.get("type"))
        status = status or (code if type(code) is int else _STATUS_OF_TYPE.get(kind, 500))
        if delay := re.search(rf"'retryDelay': '({_NUMBER})s'", str(error.get("details"))):  # Google's way.
            retry_after = float(delay[1])
        label = code if isinstance(code, str) else error.get("type")
        text = str(error.get("message") or error.get("detail") or error)
        return cls(status, f"{text} ({label})" if label else text, retry_after)

    @property
    def overflow(self) -> bool:
        return self.status != 429 and (self.status == 413 or bool(_OVERFLOW.search(self.text)))

    @property
    def transient(self) -> bool:
        if self.overflow or _NO_CREDIT.search(self.text):
            return False
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait, from headers that are looked up without regard to case."""
    for name, in_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(_NUMBER, headers.get(name, "")):
            return float(headers[name]) / in_a_second
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def explain(failure: Failure, target: Target, *, answering: bool, private: bool) -> ModelError:
    """`answering` says that part of the answer has been passed on, and `private` that the request has secrets."""
    model, status = f"The model {target.label}", failure.status
    if status in (401, 403) or _BAD_KEY.search(failure.text):
        # The provider's words are left out: this is where they quote the key.
        advice = (
            "No key was sent. Name the variable that holds one in `api_key_env`."
            if target.key == ""
            else f"Check the key in {target.key_env}, and that it may use this model."
        )
        return ModelError(f"{model} refused access. {advice}", code="model_auth")
    said = redact(failure.text, target.secrets)
    said = f" The provider said: {said}" if said else ""
    if said and private:
        said = " The provider's words are left out, since they may quote a private result."
    if answering and status is not None:
        return ModelError(f"{model} failed in the middle of its answer. Try again.{said}", code="model_error")
    if answering:
        return ModelError(f"{model} broke off its answer. Try again.", code="model_stream_cut")
    if failure.overflow:
        return ContextOverflow(f"{model} cannot take this much. Send less, or start a new thread.{said}")
    if status == 402 or _NO_CREDIT.search(failure.text):
        return ModelError(f"{model} has no credit left. Check the provider's billing.", code="model_quota")
    if status is None:
        message = f"{model} gave no answer: {redact(failure.text, target.secrets)}. "
        return ModelError(f"{message}Check that it is running at its `api_base`.", code="model_unreachable")
    code, advice = _advice(status, failure.transient)
    return ModelError(f"{model} {advice}{said}", code=code, retry_after=failure.retry_after)


def _advice(status: int, transient: bool) -> tuple[str, str]:
    if status == 429:
        return "model_rate_limited", "is over its rate limit. Try again later."
    if transient:
        return "model_unavailable", f"is unavailable (HTTP {status}). Try again later."
    if status in (404, 405) or status < 400:
        return "model_not_found", f"was not found (HTTP {status}). Check its name and its `api_base`."
    return "model_rejected", f"refused the request (HTTP {status}). Check the agent's settings and tools."


def redact(text: str, secrets: Iterable[str]) -> str:
    """A provider's words without addresses, and without anything that is, or shows a part of, a key."""
    # LiteLLM reads keys from the environment by itself, so any of them may be the one that was sent.
    ambient = [v for k, v in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSW", k) and len(v) >= 16]
    known = [secret for secret in (*secrets, *ambient) if len(secret) >= 4]
    for secret in known:
        text = text.replace(secret, "[hidden]")
    text = _URL.sub("[address]", " ".join(clean_text(text[:2000]).split()))
    pieces = {secret[start : start + 8] for secret in known for start in range(len(secret) - 7)}
    ends = {end for secret in known for end in (secret[:4], secret[-4:]) if not end.isalpha()}

    def hide(match: re.Match[str]) -> str:
        word = match[0]
        shows = word in ends or any(word[start : start + 8] in pieces for start in range(len(word) - 7))
        return "[hidden]" if shows or _MASKED.search(word) else word

    return _WORD.sub(hide, text)[:500]
