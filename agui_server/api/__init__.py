"""The ways in. Each is a thin translation onto the runtime, with no rule of its own."""
