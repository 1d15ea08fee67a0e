"""The ways in which a remote agent's turn fails. Clients see these messages, so none holds its address or key."""

from agui_server.core.base.errors import AguiError


class RemoteError(AguiError):
    """The turn reached the remote and did not end well, so the remote may have done any part of it."""

    code = "remote_error"
    status = 502


class NotStarted(RemoteError):
    """The remote has certainly done nothing, so the turn may be sent again."""


class Forgotten(RemoteError):
    """The remote no longer knows the approval that it asked for. `untouched` says that it ran none of those calls."""

    code = "remote_forgot"

    def __init__(self, *, untouched: bool = False) -> None:
        super().__init__("The remote agent did not take up the answer. It may have restarted since it asked.")
        self.untouched = untouched


def broken(cause: str) -> RemoteError:
    return RemoteError(f"The remote agent broke the AG-UI protocol: {cause}.", code="remote_protocol_error")


def flood(excess: str) -> RemoteError:
    return RemoteError(f"The remote agent sent {excess} in one turn.", code="remote_flood")


def unsupported(what: str) -> RemoteError:
    return RemoteError(
        f"The remote agent paused in a way that cannot be gated: {what}", code="remote_unsupported"
    )
