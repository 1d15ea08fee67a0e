"""Each module here is one benchmark: it defines `async def measure(quick)`, which yields `Figure`s."""
