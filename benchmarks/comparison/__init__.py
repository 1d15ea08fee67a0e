"""The parts of the `peers` benchmark. The peers import this package, so it imports nothing."""
