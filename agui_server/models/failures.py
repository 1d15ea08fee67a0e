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
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_(exceeded|reached)|billing_hard_limit"  # OpenAI
    r"|credit balance is too low|specified (workspace )?API usage limits|billing_error"  # Anthropic
    r"|spend(ing)? (cap|limit)|credits are depleted|insufficient (balance|credits)"  # Gemini, xAI, DeepSeek
    r"|key limit exceeded|budget has been exceeded",  # OpenRouter, LiteLLM's proxy
    re.IGNORECASE,
)
_FORBIDDEN_CONTENT = re.compile(
    r"moderation|flagged|content.(policy|filter|management)|safety|guardrail", re.I
)
_FORBIDDEN_PLACE = re.compile(r"\b(country|region|territory|location)\b", re.IGNORECASE)
_WANTS_RESPONSES = re.compile(
    r"(use|only supported in) (the )?\W?(/?v1/responses|responses api)|function tools with reasoning",
    re.IGNORECASE,
)
_WANTS_CHAT = re.compile(
    r"not supported (with|by|in|on) the responses api|OperationNotSupported|operation (is unsupported|does not work)"
    r"|responses api is (not enabled|enabled only)|^model not supported",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"API[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect).{0,3}api.key", re.I)
# An error inside a stream has no HTTP status of its own. Its code or its type stands for one.
_STATUSES = {
    400: re.compile(r"invalid_(?!api_key)|image_|_image|context_length|content_(filter|policy)"),
    401: re.compile(r"authentication_error|invalid_api_key"),
    403: re.compile(r"permission_error"),
    404: re.compile(r"not_found"),
    413: re.compile(r"request_too_large"),
    429: re.compile(r"rate_limit|slow_down|too_many_requests"),
}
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
        """The failure in a provider's error object. Inside a 200 stream, the object itself tells the status."""
        error = body[0] if isinstance(body, list) and body else body
        error = (error.get("error") or error) if isinstance(error, dict) else error
        if not isinstance(error, dict):
            return cls(status or 500, str(error), retry_after)
        code, details = error.get("code"), error.get("details")
        given = [code, error.get("type"), details.get("error_code") if isinstance(details, dict) else None]
        labels = [label for label in given if isinstance(label, str) and label not in ("", "error")]
        implied = (each for label in labels for each, pattern in _STATUSES.items() if pattern.search(label))
        status = status or (code if type(code) is int else next(implied, 500))
        if delay := re.search(rf"'retryDelay': '({_NUMBER})s'", str(details)):  # Google's way.
            retry_after = float(delay[1])
        labels += [error["param"]] if isinstance(error.get("param"), str) else []
        text = str(error.get("message") or error.get("detail") or error)
        return cls(status, f"{text} ({', '.join(dict.fromkeys(labels))})" if labels else text, retry_after)

    @property
    def overflow(self) -> bool:
        return self.status != 429 and (self.status == 413 or bool(_OVERFLOW.search(self.text)))

    @property
    def wants_responses(self) -> bool:
        return self.status in (400, 404) and bool(_WANTS_RESPONSES.search(self.text))

    @property
    def wants_chat(self) -> bool:
        return self.status in (400, 404) and bool(_WANTS_CHAT.search(self.text))

    @property
    def lasting(self) -> bool:
        """The account or the choice of API is at fault, so leaving out a part of the request is no cure."""
        return self.wants_responses or bool(_NO_CREDIT.search(self.text) or _BAD_KEY.search(self.text))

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
    """The error that a client may be shown for a failure.

    `answering` says that part of the answer has been passed on, and `private` that the request has secrets.
    """
    model, status = f"The model {target.label}", failure.status
    if status == 402 or _NO_CREDIT.search(failure.text):
        message = (
            f"{model} has no credit left, or has reached a spending limit. Check the provider's billing."
        )
        return ModelError(message, code="model_quota")
    said = redact(failure.text, target.secrets)
    said = f" The provider said: {said}" if said else ""
    if said and private:
        said = " The provider's words are left out, since they may quote a private result."
    if status == 403 and _FORBIDDEN_CONTENT.search(failure.text):
        return ModelError(f"{model} refused the conversation's content.{said}", code="model_rejected")
    if status == 403 and _FORBIDDEN_PLACE.search(failure.text):
        return ModelError(f"{model} is not offered where this server runs.{said}", code="model_rejected")
    if status in (401, 403) or _BAD_KEY.search(failure.text):
        key = f"the key in {target.key_env}" if target.key_env else "its key"
        advice = (
            "No key was sent. Name the variable that holds one in `api_key_env`."
            if target.key == ""
            else f"Check {key}, and that it may use this model."
        )
        # Of a wrong key the provider's words are left out, since that is where they quote it.
        said = said if status == 403 and not _BAD_KEY.search(failure.text) else ""
        return ModelError(f"{model} refused access. {advice}{said}", code="model_auth")
    if answering and status is not None:
        return ModelError(f"{model} failed in the middle of its answer. Try again.{said}", code="model_error")
    if answering:
        return ModelError(f"{model} broke off its answer. Try again.", code="model_stream_cut")
    if failure.overflow:
        return ContextOverflow(f"{model} cannot take this much. Send less, or start a new thread.{said}")
    if failure.wants_responses:
        advice = 'Set api = "responses", with an `api_base` that serves it, or set reasoning_effort = "none".'
        return ModelError(f"{model} needs the Responses API. {advice}{said}", code="model_rejected")
    if status in (404, 405) and target.api == "responses" and not target.at_own_address:
        said = f' Its address must serve the Responses API, or `api` must be "chat".{said}'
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
