"""OpenAI's Responses API, which some of its models need."""

import json
import re
from uuid import uuid4

from tests.support.providers.openai import NAME, OpenAIMock
from tests.support.providers.script import Call, Error, Think
from tests.support.providers.server import MockProvider, require

INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


class ResponsesMock(MockProvider):
    model = "openai/gpt-5-codex"
    path = "/v1"
    error_body = OpenAIMock.error_body

    def check(self, body, path):
        require(path == "/v1/responses", f"No such route: {path}")
        require(body["input"], "input is empty")
        require(body.get("stream"), "This mock only streams")
        calls = [item for item in body["input"] if item.get("type") == "function_call"]
        results = [item["call_id"] for item in body["input"] if item.get("type") == "function_call_output"]
        require([call["call_id"] for call in calls] == results, "Each function call needs its output")
        require(len(set(results)) == len(results), "Duplicate call_id")
        require(all(re.fullmatch(NAME, call["name"]) for call in calls), "Invalid function name")

    def events(self, steps, reason, usage, body):
        response = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
        yield {"type": "response.created", "response": {**response, "status": "in_progress", "output": []}}
        output = []
        for step in steps:
            if isinstance(step, Error):
                error = {"code": "server_error", "message": step.message}
                failed = {**response, "status": "failed", "output": output, "error": error}
                yield {"type": "response.failed", "response": failed}
                return
            if not isinstance(step, str | Think | Call):
                yield step
                continue
            opened, (kind, text), item = _item(step)
            at = {"output_index": len(output)}
            yield {"type": "response.output_item.added", **at, "item": {**item, **opened}}
            place = {"item_id": item["id"], "content_index": 0, "summary_index": 0}
            yield {"type": f"response.{kind}.delta", **at, **place, "delta": text}
            yield {"type": "response.output_item.done", **at, "item": item}
            output.append(item)
        status = "incomplete" if reason in INCOMPLETE else "completed"
        response |= {"status": status, "output": output, "usage": _counts(usage)}
        if reason in INCOMPLETE:
            response["incomplete_details"] = {"reason": INCOMPLETE[reason]}
        yield {"type": f"response.{status}", "response": response}


def _item(step):
    """An output item as it opens, its delta, and the item when it is done."""
    unique = uuid4().hex[:24]
    if isinstance(step, Think):
        item = {"type": "reasoning", "id": f"rs_{unique}", "encrypted_content": step.signature}
        item["summary"] = [{"type": "summary_text", "text": step.text}]
        return {"summary": []}, ("reasoning_summary_text", step.text), item
    if isinstance(step, Call):
        text = step.arguments if isinstance(step.arguments, str) else json.dumps(step.arguments)
        item = {"type": "function_call", "id": f"fc_{unique}", "call_id": step.id or f"call_{unique}"}
        item |= {"name": step.name, "arguments": text}
        return {"arguments": ""}, ("function_call_arguments", text), item
    item = {"type": "message", "id": f"msg_{unique}", "role": "assistant", "status": "completed"}
    item["content"] = [{"type": "output_text", "text": step, "annotations": []}]
    return {"content": []}, ("output_text", step), item


def _counts(usage):
    return usage.input and {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cached},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }
