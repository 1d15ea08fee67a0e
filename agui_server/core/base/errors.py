"""Every error that the server raises on purpose. Each has a stable code, and says what to do."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError


class AguiError(Exception):
    """The root of the tree. `status` is the HTTP status for a request that meets this error."""

    code = "internal_error"
    status = 500

    def __init__(self, message: str, *, code: str | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.retry_after = retry_after


class ConfigError(AguiError):
    """The developer's set-up is wrong."""

    code = "bad_configuration"


class BadRequest(AguiError):
    code = "bad_request"
    status = 400


class Unauthorized(AguiError):
    code = "unauthorized"
    status = 401


class Forbidden(AguiError):
    code = "forbidden"
    status = 403


class NotFound(AguiError):
    code = "not_found"
    status = 404


class Conflict(AguiError):
    code = "conflict"
    status = 409


class TooLarge(AguiError):
    code = "too_large"
    status = 413


class RateLimited(AguiError):
    code = "rate_limited"
    status = 429


class Unavailable(AguiError):
    code = "unavailable"
    status = 503


class ModelError(AguiError):
    """A model call failed. Clients see the message, so it must hold no secret."""

    code = "model_error"
    status = 502


class ContextOverflow(ModelError):
    """The request does not fit the model's context window. Raised before the first delta."""

    code = "context_overflow"


class ToolError(AguiError):
    """Raise this in a tool to tell the model and the chat why the call failed. It says that nothing was changed."""

    code = "tool_error"


class OutcomeUnknown(ToolError):
    """Raise this in a tool that failed but may have taken effect. The model and the chat get its message."""

    code = "outcome_unknown"


class InvalidArguments(ToolError):
    code = "invalid_arguments"
    status = 400
    plainly = ""
    """The same for a person, where the message is a validator's."""


def describe(error: ValidationError) -> str:
    """Name the first few fields at fault, without echoing their values."""
    # Pydantic lists all of its errors or none, and a million of them would take a gigabyte.
    if error.error_count() > 20_000:
        return f"{error.error_count():,} of its fields are wrong"
    problems = [
        f"{_place(problem['loc'])}: {problem['msg'].removeprefix('Value error, ')}".removeprefix(": ")
        for problem in error.errors(include_url=False, include_input=False)[:5]
    ]
    return "; ".join(problems)


def _place(steps: Iterable[str | int]) -> str:
    """The path to a field, without the long type names that pydantic adds for each member of a union."""
    return ".".join(str(step) for step in steps if not str(step).endswith("]"))


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that names the nearest valid name, or else all of them."""
    names = sorted(valid)
    if nearest := get_close_matches(name[:200], names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
