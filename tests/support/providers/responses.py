"""OpenAI's Responses API, at OpenAI's path and at Azure's."""

import re
from itertools import count
from uuid import uuid4

from tests.support.providers.openai import NAME, OpenAIMock, OpenAIService, check_functions, in_turns
from tests.support.providers.script import Call, Cite, Error, Interleaved, Phase, Think
from tests.support.providers.server import require

INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
PARTS = {"assistant": {"output_text", "refusal"}}
INPUT_PARTS = {"input_text", "input_image", "input_file"}


class ResponsesMock(OpenAIService):
    model = "openai/gpt-5-codex"
    route = "/v1/responses"
    has_phases = True

    def __init__(self, *args, **options):
        self.led_by = {}
        """For an item that came right after reasoning, the id of that reasoning."""
        super().__init__(*args, **options)

    def prompt(self, body):
        return [body.get("tools"), body.get("instructions"), *body["input"]]

    def check(self, body, path):
        require(path.partition("?")[0] == self.route, f"No such route: {path}")
        require(body["input"], "input is empty")
        require(body.get("stream"), "This mock only streams")
        require(
            body.get("max_output_tokens", 16) >= 16, "Invalid 'max_output_tokens': expected a value >= 16"
        )
        check_functions(body.get("tools", []), body["model"])
        items = (
            [{"role": "user", "content": body["input"]}] if isinstance(body["input"], str) else body["input"]
        )
        _check_calls(items)
        ids = [item["id"] for item in items if "id" in item]
        require(len(set(ids)) == len(ids), "Duplicate item found. Remove duplicate items from your input.")
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") == "reasoning":
                self._check_reasoning(item, following)
            elif isinstance(item.get("content"), list):
                kinds = {part["type"] for part in item["content"]}
                require(kinds <= PARTS.get(item["role"], INPUT_PARTS), f"Invalid value in content: {kinds}")
            require(
                self.led_by.get(item.get("id")) in (None, *ids),
                f"Item '{item.get('id')}' was provided without its required 'reasoning' item.",
            )

    def _check_reasoning(self, item, following):
        require("summary" in item, "Missing required parameter: 'summary'.")
        require(
            item.get("encrypted_content"),
            f"Item with id '{item.get('id')}' not found. Items are not persisted when `store` is set to false.",
        )
        require(item["encrypted_content"] in self.issued, "The encrypted content could not be verified.")
        require(
            following.get("type") in ("reasoning", "function_call") or following.get("role") == "assistant",
            f"Item '{item.get('id')}' of type 'reasoning' was provided without its required following item.",
        )

    def events(self, steps, reason, usage, body):
        numbers = count()
        for event in self._unnumbered(steps, reason, usage, body):
            yield {**event, "sequence_number": next(numbers)} if isinstance(event, dict) else event

    def _unnumbered(self, steps, reason, usage, body):
        response = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
        response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": body.get("tools", [])}
        for kind in ("created", "in_progress"):
            yield {
                "type": f"response.{kind}",
                "response": {**response, "status": "in_progress", "output": []},
            }
        output = _Output(self, summaries=not self.lifelike or body.get("reasoning", {}).get("summary"))
        for step in steps:
            if isinstance(step, Error):
                error = {"code": "server_error", "message": step.message}
                failed = {**response, "status": "failed", "output": output.items, "error": error}
                yield {"type": "response.failed", "response": failed}
                return
            yield from output.write(step)
        yield from output.end_message()
        status = "completed" if reason in (None, "stop") else "incomplete"
        response |= {"status": status, "output": output.items, "usage": _counts(usage)}
        if status == "incomplete":
            response["incomplete_details"] = {"reason": INCOMPLETE.get(reason, reason)}
        yield {"type": f"response.{status}", "response": response}


class GatewayMock(ResponsesMock):
    """A current OpenAI model at another address. On chat completions it refuses tools, and points to Responses."""

    def check(self, body, path):
        if path.endswith("/chat/completions"):
            OpenAIMock.check(self, body, path)
        super().check(body, path)


class AzureMock(ResponsesMock):
    """Its `url` is the resource's address, and the model's name is that of a deployment."""

    model = "azure/production"
    path = ""
    route = "/openai/v1/responses"

    def carries_key(self, headers):
        return headers.get("api-key") == self.key or super().carries_key(headers)


class _Output:
    """The items of one answer, as events."""

    def __init__(self, provider, summaries):
        self.provider, self.summaries = provider, summaries
        self.items, self.phase = [], {}
        self.part = self.place = None
        """The text of the message that is open, and where it is."""

    def write(self, step):
        if isinstance(step, Think | Call | Interleaved | Phase):
            yield from self.end_message()
        match step:
            case str():
                yield from self._text(step)
            case Cite(url, title):
                source = {"type": "url_citation", "url": url, "title": title}
                source |= {"start_index": 0, "end_index": len(self.part["text"])}
                at = {**self.place, "annotation_index": len(self.part["annotations"])}
                self.part["annotations"].append(source)
                yield _event("output_text.annotation.added", at, annotation=source)
            case Phase(name):
                self.phase = {"phase": name}
            case Think():
                yield from self._think(step)
            case Call():
                yield from self._call(step)
            case Interleaved():
                yield from in_turns([self._call(call) for call in step.calls])
            case _:
                yield step

    def _text(self, text):
        if self.part is None:
            message = {"type": "message", "role": "assistant", "status": "in_progress", "content": []}
            place = yield from self._add("msg", **message, **self.phase)
            self.place = {**place, "content_index": 0}
            self.part = {"type": "output_text", "text": "", "annotations": [], "logprobs": []}
            yield _event("content_part.added", self.place, part=self.part)
        self.part["text"] += text
        yield _event("output_text.delta", self.place, delta=text, logprobs=[])

    def end_message(self):
        if self.part is not None:
            yield _event("output_text.done", self.place, text=self.part["text"], logprobs=[])
            yield _event("content_part.done", self.place, part=self.part)
            yield self._done(self.place, status="completed", content=[self.part])
            self.part = None

    def _think(self, think):
        encrypted = think.signature or uuid4().hex
        # The service may give only the start of the encrypted content while the item is open.
        place = yield from self._add("rs", type="reasoning", summary=[], encrypted_content=encrypted[:1])
        self.provider.issued[encrypted] = place["item_id"]
        yield from think.during
        summary = [{"type": "summary_text", "text": think.text}] if self.summaries and think.text else []
        for part in summary:
            at = {**place, "summary_index": 0}
            yield _event("reasoning_summary_part.added", at, part={**part, "text": ""})
            yield _event("reasoning_summary_text.delta", at, delta=think.text)
            yield _event("reasoning_summary_text.done", at, text=think.text)
            yield _event("reasoning_summary_part.done", at, part=part)
        yield self._done(place, summary=summary, encrypted_content=encrypted)

    def _call(self, call):
        item = {"type": "function_call", "call_id": call.id or f"call_{uuid4().hex[:24]}", "name": call.name}
        place = yield from self._add("fc", **item, arguments="", status="in_progress")
        first, *rest = call.pieces
        yield _event("function_call_arguments.delta", place, delta=first)
        yield from call.during
        for piece in rest:
            yield _event("function_call_arguments.delta", place, delta=piece)
        yield _event("function_call_arguments.done", place, arguments=call.text)
        yield self._done(place, arguments=call.text, status="completed")

    def _add(self, prefix, **item):
        item["id"], index = f"{prefix}_{uuid4().hex[:24]}", len(self.items)
        if self.items and self.items[-1]["type"] == "reasoning" and prefix != "rs":
            self.provider.led_by[item["id"]] = self.items[-1]["id"]
        self.items.append(item)
        yield _event("output_item.added", {"output_index": index}, item=item)
        return {"output_index": index, "item_id": item["id"]}

    def _done(self, place, **fields):
        (item := self.items[place["output_index"]]).update(fields)
        return _event("output_item.done", {"output_index": place["output_index"]}, item=item)


def _event(kind, place, **fields):
    return {"type": f"response.{kind}", **place, **fields}


def _check_calls(items):
    unanswered, seen = set(), set()
    for item in items:
        if item.get("type") == "function_call":
            require(re.fullmatch(NAME, item["name"]), "Invalid function name")
            require(
                0 < len(item["call_id"]) <= 64 and item["call_id"] not in seen, "Invalid or repeated call_id"
            )
            require(
                item.get("id", "fc").startswith("fc"), "Invalid 'id': expected an ID that begins with 'fc'."
            )
            unanswered.add(item["call_id"])
            seen.add(item["call_id"])
        elif item.get("type") == "function_call_output":
            require(item["call_id"] in unanswered, "No tool call found for function call output.")
            unanswered.remove(item["call_id"])
    require(not unanswered, f"No tool output found for function call {unanswered}.")


def _counts(usage):
    return usage.input and {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cached, "cache_write_tokens": usage.written},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }
