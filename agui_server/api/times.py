"""Times in a query string."""

import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BeforeValidator


def _time(given: str) -> datetime:
    # A zone's + that was typed into a URL arrives as a space.
    text = re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", given)
    try:
        # Pydantic would take 2025 or 20250131 for seconds since 1970, and select the wrong entries.
        return datetime.fromisoformat(text.upper())
    except ValueError:
        raise ValueError("write a time such as 2025-01-31 or 2025-01-31T09:00:00+01:00") from None


Time = Annotated[datetime, BeforeValidator(_time)]


def milliseconds(time: datetime | None) -> int | None:
    """As rows hold it. A time without a zone is UTC."""
    return None if time is None else round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1000)
