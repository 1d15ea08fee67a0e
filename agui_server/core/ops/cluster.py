"""Settings for processes that share one PostgreSQL."""

from dataclasses import dataclass

from agui_server.core.base.errors import ConfigError

SOONEST_TAKEOVER = 3
"""The lowest `takeover_after`, in seconds.

A worker may start a tool up to two seconds after it last checked that the run is its own. The run must not move to
another worker within that time. Nor does it move for this long after its worker has vouched for a running tool.
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    concurrency: int = 200
    """Runs that one worker drives at once. The rest wait for a free worker."""
    connections: int = 8
    """Connections that each process uses for transactions. It opens up to four more for streams and the queue."""
    takeover_after: float = 4.0
    """Seconds of silence after which a worker's runs move to another. Give every worker the same."""

    def __post_init__(self) -> None:
        for name, least in (("concurrency", 1), ("connections", 1), ("takeover_after", SOONEST_TAKEOVER)):
            if not getattr(self, name) >= least:
                raise ConfigError(f"Cluster: `{name}` must be at least {least}.")
