"""Google's Gemini API: streamGenerateContent."""

import json
import re
from base64 import b64encode
from uuid import uuid4

from pydantic.alias_generators import to_snake

from tests.support.providers.script import Call, Cite, Error, Interleaved, Refuse, Think
from tests.support.providers.server import MockProvider, require, supported

ERRORS = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
}
REASONS = {None: "STOP", "stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
# What Google says to send for a call that Gemini did not write.
UNSIGNED = ("skip_thought_signature_validator", b64encode(b"skip_thought_signature_validator").decode())
RETRY = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0s"}
TOO_FAST = "You exceeded your current quota, please check your plan and billing details."


class GeminiMock(MockProvider):
    model = "gemini/gemini-3-flash-preview"
    path = "/v1beta"
    ping = b"\r\n"
    least_cached = 4096
    wrong_key = Refuse(400, "API key not valid. Please pass a valid API key.")
    out_of_credit = Refuse(429, "Your prepayment credits are depleted.")
    rate_limited = Refuse(
        429, body={"error": {"code": 429, "message": TOO_FAST, "status": ERRORS[429], "details": [RETRY]}}
    )
    overflow = Refuse(
        400, "The input token count (1048600) exceeds the maximum number of tokens allowed (1048576)."
    )

    def carries_key(self, headers):
        return headers.get("x-goog-api-key") == self.key

    def prompt(self, body):
        said = [[content.get("role"), part] for content in body["contents"] for part in content["parts"]]
        return [_field(body, "systemInstruction"), body.get("tools"), *said]

    def check(self, body, path):
        route = re.fullmatch(r"/v1(?:beta)?/models/([^/:]+):streamGenerateContent\?(.*&)?alt=sse(&.*)?", path)
        require(route, f"No such route: {path}")
        signs = not re.match(r"gemini-[12]\b", self.behind or route[1])
        thinking = _thinking(body)
        level, budget = _field(thinking, "thinkingLevel"), _field(thinking, "thinkingBudget")
        require(level is None or budget is None, "Set only one of thinking budget and thinking level.")
        supported(signs or level is None, "Thinking level is not supported for this model.")
        _check_tools(body)
        _check_turns(body["contents"])
        self._check_signatures(body["contents"], signs)

    def _check_signatures(self, contents, signs):
        for part in (part for content in contents for part in content["parts"]):
            if (signature := _field(part, "thoughtSignature")) not in (None, *UNSIGNED):
                require(signature in self.issued, "Corrupted thought signature.")
                call = _field(part, "functionCall") or {}
                require(self.issued[signature] == call.get("name"), "Thought signature is on another part.")
        # Only the current turn is checked, which is what follows the user's last own words.
        for content in reversed(contents):
            if content.get("role") != "model" and not _each(content, "functionResponse"):
                break
            first = next((part for part in content["parts"] if _field(part, "functionCall")), None)
            require(
                not (signs and first) or _field(first, "thoughtSignature"),
                "Function call is missing a thought_signature in functionCall parts.",
            )

    def error_body(self, status, message):
        return {"error": {"code": status, "message": message, "status": ERRORS.get(status, "UNAVAILABLE")}}

    def events(self, steps, reason, usage, body):
        steps = [each for s in steps for each in (s.calls if isinstance(s, Interleaved) else [s])]
        shows_thoughts = not self.lifelike or _field(_thinking(body), "includeThoughts")
        called, sources = False, []
        for step in steps:
            if isinstance(step, str):
                yield _chunk({"text": step})
            elif isinstance(step, Think):
                yield from step.during
                if shows_thoughts:
                    yield _chunk({"text": step.text, "thought": True})
            elif isinstance(step, Call):
                yield from step.during
                args = json.loads(step.text) if isinstance(step.arguments, tuple) else step.arguments
                call = {"name": step.name, "args": args} | ({"id": step.id} if step.id else {})
                # Of parallel calls only the first is signed.
                signed = {} if called and not step.signature else self._sign(step.name, step.signature)
                called = True
                yield _chunk({"functionCall": call, **signed})
            elif isinstance(step, Cite):
                sources.append({"web": {"uri": step.url, "title": step.title}})
            elif isinstance(step, Error):
                yield self.error_body(503, step.message)
                return
            else:
                yield step
        grounding = {"groundingMetadata": {"groundingChunks": sources}} if sources else {}
        signed = self._sign(None) if self.lifelike and not called else {}
        last = _chunk({"text": "", **signed}, finishReason=REASONS.get(reason, reason), **grounding)
        yield last if usage.input is None else {**last, "usageMetadata": _counts(usage)}

    def _sign(self, call_name, signature=None):
        self.issued[signature := signature or b64encode(uuid4().hex.encode()).decode()] = call_name
        return {"thoughtSignature": signature}


def _field(message, name):
    """The service reads each field under its camelCase name and under its snake_case one."""
    return message.get(name, message.get(to_snake(name)))


def _each(content, name):
    return [found for part in content["parts"] if (found := _field(part, name)) is not None]


def _thinking(body):
    return _field(_field(body, "generationConfig") or {}, "thinkingConfig") or {}


def _check_tools(body):
    functions = [each for tool in body.get("tools", []) for each in _field(tool, "functionDeclarations")]
    names = [function["name"] for function in functions]
    require(len(set(names)) == len(names), "Duplicate function declaration found")
    for function in functions:
        require(
            re.fullmatch(r"[a-zA-Z_][\w.:-]{0,127}", function["name"], re.ASCII), "Invalid function name."
        )
        schema = _field(function, "parametersJsonSchema")
        require(
            not (schema and "parameters" in function), "parameters and parametersJsonSchema are exclusive"
        )
        require(not schema or schema.get("type") == "object", "parametersJsonSchema must be of type object")
    calling = _field(_field(body, "toolConfig") or {}, "functionCallingConfig") or {}
    require(names or not calling, "Function calling config is set without function_declarations.")
    require(set(_field(calling, "allowedFunctionNames") or []) <= set(names), "Unknown allowed function name")


def _check_turns(contents):
    require(contents[-1].get("role", "user") == "user", "The last turn must be the user's")
    unanswered, role = [], None
    for content in contents:
        require(content.get("role", "user") in ("user", "model"), "Please use a valid role: user, model.")
        require(content["parts"], "contents.parts must not be empty")
        for part in content["parts"]:
            require(part.get("text") != "" or _field(part, "thoughtSignature"), "A text part is empty")
        results, calls = _each(content, "functionResponse"), _each(content, "functionCall")
        names = [[each["name"] for each in side] for side in (results, unanswered)]
        require(names[0] == names[1], "Function responses must match the turn's function calls")
        for result, call in zip(results, unanswered, strict=True):
            require(result.get("id") == call.get("id"), "A function response must have its call's id")
            require(isinstance(result["response"], dict), "response must be a struct")
        require(not calls or role == "user", "A function call must follow a user turn or a response")
        require(all(isinstance(call.get("args", {}), dict) for call in calls), "args must be a struct")
        unanswered, role = calls, content.get("role", "user")


def _chunk(part, **candidate):
    content = {"role": "model", "parts": [part]}
    return {"candidates": [{"content": content, "index": 0, **candidate}], "responseId": "r1"}


def _counts(usage):
    counts = {
        "promptTokenCount": usage.input,
        "candidatesTokenCount": usage.output - usage.reasoning,
        "totalTokenCount": usage.input + usage.output,
        "cachedContentTokenCount": usage.cached,
        "thoughtsTokenCount": usage.reasoning,
    }
    return {name: count for name, count in counts.items() if count}
