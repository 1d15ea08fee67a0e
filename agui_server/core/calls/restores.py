"""What people and models are told of a call that a restored database may have forgotten."""

from agui_server.core.base.ids import to_the_minute


def restored(at: int) -> str:
    return f"The database was restored on {to_the_minute(at)} from an earlier copy"


def question(tool: str, at: int) -> str:
    """What an approver is asked about a call that was unfinished in the copy."""
    return f"{restored(at)}, and this call to {tool} may already have run. Check first. Run it now?"


def warning(at: int | None) -> str:
    """What an approver is told about a new call, which may repeat one that was made after the copy."""
    return f"{restored(at)}, so this call may already have run without being on record." if at else ""


def notice(at: int) -> str:
    """What the chat shows when its conversation goes on."""
    return f"{restored(at)}. Anything done here after that copy was made is missing, and is not undone."
