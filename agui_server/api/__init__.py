"""The ways in: `routes/`, `ws/` and `mcp/`. `auth/` signs users in, and the files here are what they all share."""
