"""Settings for processes that share one PostgreSQL."""

from dataclasses import dataclass

from agui_server.core.base.errors import ConfigError

SOONEST_TAKEOVER = 3
"""In seconds. A worker starts a tool on the word of a commit two seconds old, so its run must not move sooner."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    concurrency: int = 200
    """Runs that one worker drives at once. The rest wait for a free worker."""
    connections: int = 8
    """Of each process, for transactions. It opens up to four more, for streams, notices and the queue."""
    takeover_after: float = 7.0
    """Seconds of silence after which a worker's runs move to another. Give every worker the same."""

    def __post_init__(self) -> None:
        for name, least in (("concurrency", 1), ("connections", 1), ("takeover_after", SOONEST_TAKEOVER)):
            if not getattr(self, name) >= least:
                raise ConfigError(f"Cluster: `{name}` must be at least {least}.")
