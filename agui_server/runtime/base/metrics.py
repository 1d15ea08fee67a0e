"""One process's Prometheus metrics. No label takes its value from a user or a model."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "agui", registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(name, meaning, labels, "agui", registry=registry)

        self.requests = counter("http_requests", "Requests answered.", "route", "status")
        self.runs = counter("runs", "Runs ended.", "agent", "outcome")
        self.run_seconds = Histogram(
            "run_seconds",
            "From admission to the end.",
            ["agent"],
            "agui",
            registry=registry,
            buckets=_SECONDS,
        )
        self.tokens = counter("tokens", "Tokens that models reported.", "agent", "kind")
        self.cost = counter("cost_dollars", "What model calls cost, in US dollars.", "agent")
        self.unpriced = counter("unpriced_calls", "Model calls whose cost is not known.", "agent")
        self.calls = counter("tool_calls", "Tool calls ended.", "agent", "tool", "state")
        self.decisions = counter("decisions", "Interrupts settled.", "agent", "decision")
        self.webhooks = counter("webhook_attempts", "Attempts to deliver a webhook.", "result")
        self.deliveries = counter(
            "delivery_attempts", "Attempts to deliver to a channel.", "channel", "result"
        )
        self.streams = gauge("streams_open", "Open streams of this process.")
        # The rest are read from the database, so every process reports the same.
        self.database_up = gauge("database_up", "Whether the database answered this scrape.")
        self.live = gauge("runs_live", "Runs that have begun and not ended.")
        self.workers = gauge("workers", "Processes that take runs.")
        self.waiting = gauge("runs_waiting", "Runs that wait for a worker.")
        self.longest_wait = gauge("longest_wait_seconds", "How long the oldest of them has waited.")
        self.open = gauge("interrupts_open", "Interrupts that wait for a person.")
        self.oldest = gauge("oldest_interrupt_seconds", "How long the oldest of them has waited.")
        self.outbox = gauge("webhooks_pending", "Webhooks that have yet to be delivered.")
        self.undelivered = gauge("deliveries_pending", "Deliveries that wait in the outbox.", "channel")
        self.oldest_delivery = gauge("oldest_delivery_seconds", "How long the oldest has waited.", "channel")
