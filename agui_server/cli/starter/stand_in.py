"""Takes the place of a language model until agents.toml names one."""

import json
import re

from agui_server.models import CallArgs, CallStart, Finish, Model, Text, ToolResult, UserMessage


class StandIn(Model):
    async def stream(self, request):
        last = request.messages[-1] if request.messages else UserMessage("")
        if isinstance(last, ToolResult):
            yield Text(f"`{last.name}` answered: {last.text}")
        elif order := re.search(r"\bA\d+\b", last.text.upper()):
            yield CallStart(0, "refund" if "refund" in last.text.lower() else "find_order")
            yield CallArgs(0, json.dumps({"order_id": order[0]}))
        else:
            yield Text('I am a stand-in, not a language model. Try "Refund order A100".')
        yield Finish()
