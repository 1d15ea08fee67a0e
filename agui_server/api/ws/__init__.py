"""`/ws`: the thread routes and their events over one WebSocket."""
