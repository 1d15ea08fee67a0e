"""A request as turns that every provider accepts, whatever its history holds. A dialect then writes them out.

An answer's `replay` is stored with it, and is read here. Its keys are part of the database's format:

    issuer     The model and address that wrote it. Nothing else in it is used with another.
    calls      For each call, what the provider issued with it: its `id`, and any signature.
    blocks     The answer's native blocks in their order. Their calls' arguments are in the message.
    message    In place of `blocks`, for chat completions: the message's extra fields.
    tagged     For chat completions: reasoning that was written between tags, before the text.
    prefix     A digest of all that came before the answer, for a model that binds its thinking to that.
    restart    The provider refused the reasoning of earlier answers, so that is no longer sent.
    refused    Digests of the earlier files that the provider refused.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from agui_server.core.base.text import Json, digest, dump_json
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.content.attachments import pages_as_media
from agui_server.core.responders.model import (
    AssistantMessage,
    Media,
    ModelMessage,
    ModelRequest,
    ToolResult,
    UserMessage,
)
from agui_server.models import media, schemas
from agui_server.models.exact_json import is_object
from agui_server.models.media import File
from agui_server.models.target import Target

# Providers refuse empty content, and many chat templates insist that the user and the assistant take turns.
NO_MESSAGE = "(no message)"
NO_RESULT = "(no output)"
CONTINUE = "Continue."
SEE_FILE = "See the attached file."

EARLIER_REASONING = "earlier reasoning"
SIGNED_ID = "__thought__"
"""LiteLLM keeps Gemini's signature in a call's id, after this mark."""
_TAKE_CALLS_WITHOUT_TOOLS = ("openai", "hosted_vllm", "azure")


@dataclass(frozen=True, slots=True)
class SentCall:
    id: str
    name: str
    arguments: str
    """The text of a JSON object."""
    issued: Json = field(repr=False)


@dataclass(frozen=True, slots=True)
class Result:
    call: SentCall
    text: str
    files: Sequence[File]


@dataclass(slots=True)
class UserTurn:
    """All that lies between two answers: the results of the calls, then what the user and the server added."""

    results: list[Result] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Empty only where the results are the whole turn."""
        return "\n\n".join(self.texts) or (SEE_FILE if self.files else "" if self.results else NO_MESSAGE)


@dataclass(frozen=True, slots=True)
class ModelTurn:
    text: str
    calls: Sequence[SentCall]
    replay: Json = field(repr=False)
    """Empty for an answer that another model wrote."""
    with_reasoning: bool
    """Whether the signed reasoning in `replay` is still valid."""


class Prompt:
    """Its turns alternate, and the first and the last are the user's.

    `without` names the parts of a request that the provider has refused, and `refused` the files, by digest.
    """

    def __init__(
        self,
        request: ModelRequest,
        target: Target,
        without: Collection[str] = (),
        refused: Collection[str] = (),
    ) -> None:
        self._target = target
        self.without = without
        self.instructions = request.instructions if request.instructions.strip() else ""
        self.cache_key = request.cache_key
        offered = () if "tools" in without else request.tools
        self._names = schemas.provider_names(tool.name for tool in offered)
        self.real_names = {told: real for real, told in self._names.items()}
        # Some servers ignore a named tool choice, so a forced tool is also the only one on offer.
        forced = [tool for tool in offered if tool.name == request.force_tool]
        self.tools = [
            ToolSpec(
                self._names[tool.name], tool.description or tool.name, schemas.tool_schema(tool.parameters)
            )
            for tool in forced or offered
        ]
        self.forced = self.tools[0].name if forced and "tool_choice" not in without else None
        self.output_schema = None
        if request.output_schema and not forced and "output_schema" not in without:
            self.output_schema = schemas.strict_schema(request.output_schema)
        self.turns: list[UserTurn | ModelTurn] = []
        self.files: dict[str, File] = {}
        """Those that are sent, by digest."""
        self.new_files: dict[str, File] = {}
        """Those of them that this model has not yet answered after."""
        self.not_taken: list[Media] = []
        """The files since the last answer that are left out because the model takes none of their kind."""
        self._refused = refused
        self._open = UserTurn()
        self._unanswered: list[SentCall] = []
        self._used_ids: set[str] = set()
        self._prefix = blake2b(digest_size=12) if target.binds_thinking else None
        self._extend_prefix((target.direct, self.instructions, self.tools))
        self._add_history(request.messages)
        if forced and not self.forced:
            self._open.texts.append(f"Answer by calling the tool {self.tools[0].name}.")
        self._end_user_turn()

    @property
    def marks(self) -> Json:
        """What an answer to this prompt must remember of it."""
        marks = {
            "prefix": self._prefix and self._prefix.hexdigest(),
            "restart": EARLIER_REASONING in self.without,
            "refused": sorted(self._refused),
        }
        return {key: value for key, value in marks.items() if value}

    @property
    def length(self) -> int:
        """In characters. Files are left out, since they are not priced by their size."""
        length = len(self.instructions) + len(dump_json(self.tools))
        for turn in self.turns:
            if isinstance(turn, UserTurn):
                length += sum(len(result.text) + len(result.call.arguments) for result in turn.results)
            length += len(turn.text)
        return length

    def _add_history(self, history: Sequence[ModelMessage]) -> None:
        issuer = self._target.issuer
        replays = {
            at: message.replay
            for at, message in enumerate(history)
            if isinstance(message, AssistantMessage)
            and message.replay
            and message.replay.get("issuer") == issuer
        }
        restart = max((at for at, replay in replays.items() if replay.get("restart")), default=0)
        if EARLIER_REASONING in self.without:
            restart = len(history)
        # A refusal holds for the files before it. One that is attached again gets another try.
        refused_until = {file: at for at, replay in replays.items() for file in replay.get("refused", ())}
        refused_until |= dict.fromkeys(self._refused, len(history))
        as_prose = not self.tools and self._target.provider not in _TAKE_CALLS_WITHOUT_TOOLS
        for at, original in enumerate(history):
            message = _as_prose(original) if as_prose else original
            if isinstance(message, AssistantMessage):
                replay = replays.get(at, {}) if message.replay else {}
                self._add_answer(message, replay, with_reasoning=at >= restart)
                self.not_taken = []
                if at in replays:
                    self.new_files = {}
            elif isinstance(message, UserMessage):
                texts, files = self._content(message.text, message.media, at, refused_until)
                self._open.texts += texts
                self._open.files += files
            elif self._unanswered:
                texts, files = self._content(message.text, message.media, at, refused_until)
                text = "\n\n".join(texts) or (SEE_FILE if files else NO_RESULT)
                # Matched by position, because the ids in an imported history may repeat.
                self._open.results.append(Result(self._unanswered.pop(0), text, files))

    def _content(
        self, text: str, attached: Sequence[Media], at: int, refused_until: dict[str, int]
    ) -> tuple[list[str], list[File]]:
        texts, files = [text] if text.strip() else [], []
        for each in attached:
            file = media.prepare(each, self._target.facts)
            if isinstance(file, File) and at >= refused_until.get(file.digest, 0):
                files.append(file)
                self.files[file.digest] = self.new_files[file.digest] = file
            elif isinstance(file, File):
                texts += [] if each.optional else [media.skipped(file.name, file.kind)]
            elif each.pictures and media.sees_pictures(self._target.facts):
                words, pages = pages_as_media(each.filename, each.pictures)
                more_texts, more_files = self._content("", pages, at, refused_until)
                texts += [f"[{dump_json(each.filename)}: {words}]", *more_texts]
                files += more_files
            elif not each.optional:
                texts.append(file)
                self.not_taken += [] if media.is_text(each) else [each]
        return texts, files

    def _add_answer(self, message: AssistantMessage, replay: Json, *, with_reasoning: bool) -> None:
        text = message.text if message.text.strip() else ""
        if not text and not message.calls:
            return
        self._end_user_turn()
        issued = replay.get("calls", [])
        if len(issued) != len(message.calls):
            replay, issued = {}, [{}] * len(message.calls)
        if self._prefix and replay.get("prefix") != self._prefix.hexdigest():
            with_reasoning = False
        if not with_reasoning:
            issued = [
                {"id": str(each["id"]).partition(SIGNED_ID)[0]} if "id" in each else {} for each in issued
            ]
        calls = [
            SentCall(
                self._call_id(call.id, theirs.get("id")),
                self._names.get(call.name) or schemas.valid_name(call.name),
                call.arguments if is_object(call.arguments) else "{}",
                theirs,
            )
            for call, theirs in zip(message.calls, issued, strict=True)
        ]
        self.turns.append(ModelTurn(text, calls, replay, with_reasoning))
        self._extend_prefix(self.turns[-1])
        self._unanswered = list(calls)

    def _end_user_turn(self) -> None:
        turn, self._open = self._open, UserTurn()
        if self.turns and turn == self._open:
            turn.texts.append(CONTINUE)
        self.turns.append(turn)
        self._extend_prefix(turn)

    def _extend_prefix(self, part: object) -> None:
        if self._prefix:
            self._prefix.update(ascii(part).encode())

    def _call_id(self, ours: str, issued: str | None) -> str:
        valid = r"[A-Za-z0-9]{9}" if self._target.is_mistral else r"[A-Za-z0-9_-]{1,40}"
        chosen = issued or (ours if re.fullmatch(valid, ours) else None)
        while chosen is None or chosen in self._used_ids:
            chosen = digest([chosen or ours, len(self._used_ids)])[:9]
        self._used_ids.add(chosen)
        return chosen


def _as_prose(message: ModelMessage) -> ModelMessage:
    """The history with its calls and results written as text.

    Most providers refuse calls and results in a request that offers no tools.
    """
    if isinstance(message, ToolResult):
        return UserMessage(f"[The tool {message.name} returned: {message.text}]", message.media)
    if isinstance(message, AssistantMessage) and message.calls:
        calls = [f"[I called the tool {call.name} with {call.arguments}]" for call in message.calls]
        return AssistantMessage("\n".join([message.text, *calls]).strip())
    return message
