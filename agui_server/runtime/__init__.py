"""The agent loop's I/O. A request goes through `admit`, `opening`, `advance` and `driver`, and out by `follow`."""
