"""Tells whether a connection that the server makes stays on its own machine."""

from ipaddress import ip_address


def is_this_machine(host: str) -> bool:
    """A name such as `shop.localhost` does not count, since a resolver may send it to another machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
