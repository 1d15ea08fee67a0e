"""Starts the `agui-server` command.

This is outside the package because importing any part of `agui_server` takes about a second, and Ctrl+C
during that second would print a traceback.
"""

import signal


def main() -> None:
    # Nothing needs cleaning up yet, so the signal may end the process at once.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from agui_server import cli

    signal.signal(signal.SIGINT, handler)
    cli.main()
