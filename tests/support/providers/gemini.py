"""Google's Gemini API: streamGenerateContent."""

from base64 import b64encode

from tests.support.providers.script import Call, Error, Think
from tests.support.providers.server import MockProvider, require

ERRORS = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
REASONS = {None: "STOP", "stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
# What Google says to send for a call that Gemini did not write.
UNSIGNED = ("skip_thought_signature_validator", b64encode(b"skip_thought_signature_validator").decode())


class GeminiMock(MockProvider):
    model = "gemini/gemini-3-flash-preview"
    path = "/v1beta"

    def play(self, script):
        super().play(script)
        self._signatures = set(UNSIGNED)

    def check(self, body, path):
        require(":streamGenerateContent" in path and "alt=sse" in path, f"No such route: {path}")
        require(body["contents"][-1].get("role", "user") == "user", "The last turn must be the user's")
        unanswered, role = [], None
        for content in body["contents"]:
            require(content["parts"], "contents.parts must not be empty")
            require(all(part.get("text") != "" for part in content["parts"]), "A text part is empty")
            results = [result["name"] for result in _each(content, "functionResponse", "function_response")]
            require(results == unanswered, "Function responses must match the turn's function calls")
            calls = _each(content, "functionCall", "function_call")
            require(not calls or role == "user", "A function call must follow a user turn or a response")
            require(all(isinstance(call.get("args", {}), dict) for call in calls), "args must be a struct")
            first = next((p for p in content["parts"] if "function_call" in p or "functionCall" in p), None)
            require(not first or "thoughtSignature" in first, "Function call is missing a thought_signature")
            signatures = _each(content, "thoughtSignature")
            require(self._signatures.issuperset(signatures), "Corrupted thought signature")
            unanswered, role = [call["name"] for call in calls], content.get("role", "user")

    def error_body(self, status, message):
        return {"error": {"code": status, "message": message, "status": ERRORS.get(status, "UNAVAILABLE")}}

    def events(self, steps, reason, usage, body):
        for step in steps:
            if isinstance(step, str):
                yield _chunk({"text": step})
            elif isinstance(step, Think):
                yield _chunk({"text": step.text, "thought": True})
            elif isinstance(step, Call):
                signed = {"thoughtSignature": step.signature} if step.signature else {}
                self._signatures.update(signed.values())
                yield _chunk({"functionCall": {"name": step.name, "args": step.arguments}, **signed})
            elif isinstance(step, Error):
                yield self.error_body(503, step.message)
                return
            else:
                yield step
        last = _chunk({"text": ""}, finishReason=REASONS.get(reason, reason))
        yield last if usage.input is None else {**last, "usageMetadata": _counts(usage)}


def _each(content, *names):
    return [part[name] for part in content["parts"] for name in names if name in part]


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
