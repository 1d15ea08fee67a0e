"""Every error that the client raises on purpose."""


class ClientError(Exception):
    """The base of the client's errors. `code` is stable, and `message` is for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(ClientError):
    """The server answered with an error status."""

    def __init__(self, code: str, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.status = status
        self.retry_after = retry_after


class Unreachable(ClientError):
    """The server could not be reached, or a cut stream could not be rejoined in time."""


class RunFailed(ClientError):
    """The run ended with RUN_ERROR."""
