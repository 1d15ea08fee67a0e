"""The terminal chat, on top of `agui_client`."""
