"""The HTTP routes, by subject. Each only translates a request into runtime calls, and has no rules of its own."""
