"""Takes the place of a language model for a company that has no key."""

import json
import re
from collections.abc import AsyncGenerator

from agui_server.models import CallArgs, CallStart, Delta, Finish, Model, ModelRequest, Text, ToolResult


class StandIn(Model):
    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        said = request.messages[-1]
        order = re.search(r"\bA\d+\b", said.text, re.IGNORECASE)
        if isinstance(said, ToolResult):
            yield Text(said.text)
        elif order is None:
            yield Text('This company has no model key, so I know only "Show order A1" and "Refund order A1".')
        else:
            tool = "refund" if "refund" in said.text.lower() else "find_order"
            yield CallStart(0, tool)
            yield CallArgs(0, json.dumps({"order_id": order[0].upper()}))
        yield Finish()
