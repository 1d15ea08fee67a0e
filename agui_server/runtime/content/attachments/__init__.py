"""Files in a thread: storing them, and reading their text."""
