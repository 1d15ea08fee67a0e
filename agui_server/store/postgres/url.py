"""Reads a PostgreSQL URL as libpq would, for asyncpg, which knows only some of libpq's options."""

import re
import ssl
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlencode

from agui_server.core.base.errors import ConfigError

CONNECT_SECONDS = 10.0

# These tune libpq's own sockets and logs. The server has time limits and pings of its own.
_IGNORED = {
    "client_encoding",
    "fallback_application_name",
    "gssdelegation",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
}
# asyncpg cannot do what these demand, so each may have only the values that demand nothing.
_UNSUPPORTED = {
    "gssencmode": ("disable", "prefer"),
    "hostaddr": (),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcrldir": (),
}


@dataclass(frozen=True, slots=True)
class Address:
    dsn: str
    """The URL, with only the options that asyncpg or PostgreSQL understands."""
    timeout: float
    schema: str | None


def parse(url: str) -> Address:
    place, _, query = url.partition("?")
    options = {name: value for name, value in parse_qsl(query) if name not in _IGNORED}
    for name, harmless in _UNSUPPORTED.items():
        if name in options and options.pop(name) not in harmless:
            raise ConfigError(f"The PostgreSQL driver cannot do what the URL's `{name}` asks. Leave it out.")
    _verify_server(options)
    timeout, schema = options.pop("connect_timeout", "0"), options.pop("schema", None)
    if not timeout.isdecimal():
        raise ConfigError("The URL's `connect_timeout` must be a whole number of seconds.")
    if schema is not None and not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", schema):
        raise ConfigError("The URL's `schema` may have up to 63 small letters, digits and underscores.")
    dsn = f"{place}?{urlencode(options, quote_via=quote)}" if options else place
    return Address(dsn, int(timeout) or CONNECT_SECONDS, schema)


def _verify_server(options: dict[str, str]) -> None:
    """Turn `channel_binding` and `sslrootcert=system` into a check of the server's certificate.

    Channel binding proves that nobody sits between us and the server. asyncpg lacks it, and the check proves the same.
    """
    binding = options.pop("channel_binding", "prefer")
    if binding not in ("disable", "prefer", "require"):
        raise ConfigError("The URL's `channel_binding` must be disable, prefer or require.")
    if binding == "require" and options.get("sslmode") != "verify-ca":
        options["sslmode"] = "verify-full"
        options.setdefault("sslrootcert", "system")
    if options.get("sslrootcert") == "system":
        if (authorities := ssl.get_default_verify_paths().cafile) is None:
            raise ConfigError(
                "This system has no file of certificate authorities to check PostgreSQL's certificate with. "
                "Name one in the URL, as sslrootcert=/path/to/ca.pem."
            )
        options |= {"sslmode": "verify-full", "sslrootcert": authorities}
