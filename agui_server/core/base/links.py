"""The links that people are sent."""

import re
from urllib.parse import quote

from agui_server.core.base.errors import ConfigError


def checked_base(public_url: str) -> str:
    if not re.fullmatch(r"https?://[^/?#@\s]+(/[^?#\s]*)?", str(public_url)):
        raise ConfigError(
            f"`public_url` must be an address such as 'https://agents.shop.example', not {public_url!r}."
        )
    return public_url.rstrip("/")


def interrupt_url(base: str, tenant: str, interrupt_id: str) -> str:
    """The interrupt's page in the console's inbox. It names the tenant, so that staff arrive there too."""
    query = f"?tenant={quote(tenant, safe='')}" if tenant else ""
    return f"{base}/console{query}#inbox/{quote(interrupt_id, safe='')}"
