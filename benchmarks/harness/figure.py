"""One measured number."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    limit: float | None = None
    """The run fails if the value is above this."""

    @property
    def within_limit(self) -> bool:
        return self.limit is None or self.value <= self.limit

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        verdict = (
            "" if self.limit is None else f"({'within' if self.within_limit else 'OVER'} {self.limit:g})"
        )
        return f"{self.name:<64} {value:>10} {self.unit:<6} {verdict}".rstrip()
