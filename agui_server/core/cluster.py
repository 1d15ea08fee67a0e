"""Settings for processes that share one PostgreSQL."""

from dataclasses import dataclass

from agui_server.core.errors import ConfigError


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    concurrency: int = 200
    """Runs that one worker drives at once. The rest wait for a free worker."""
    connections: int = 8
    """Of each process, for transactions. It opens up to four more, for streams, notices and the queue."""
    takeover_after: float = 7.0
    """Seconds of silence after which a worker's runs move to another. Give every worker the same."""

    def __post_init__(self) -> None:
        for name in ("concurrency", "connections", "takeover_after"):
            if not getattr(self, name) >= 1:
                raise ConfigError(f"Cluster: `{name}` must be at least 1.")
