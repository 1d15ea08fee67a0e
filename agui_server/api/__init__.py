"""The HTTP and WebSocket routes. Each only translates a request into runtime calls, and has no rules of its own."""
