"""Takes one person's words out of the JSON that is stored for someone else's thread.

A phrase is looked for only in objects that are about what it was typed for, such as one call. So erasing the reason
"no" leaves every other "no" in the thread alone.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from agui_server.core.base.text import Json, dump_json, text_of

ERASED = "[erased]"
DISTINCT_LENGTH = 12
"""A shorter phrase could be part of any sentence, so it is erased only where it stands as a quotation."""
_WORD_LENGTH = 3
"""A tool may put an argument anywhere in a sentence. So an edit of this length is also erased as a word of one."""
NOTICES = "notification"
"""Used as the id of all of a thread's notices, since a notice does not say which call or file it is about."""
_START_LENGTH = 40
"""A long phrase may have been shortened. A copy is known by this many of its first characters."""
_AROUND_A_QUOTATION = r'(?:^|: |")\s*', r'(?=\s*(?:$|"|\.(?: |$)))'
_AROUND_A_WORD = r"(?<![\w/-])", r"(?![\w/-])"

_IDS = ("id", "messageId", "toolCallId", "callId", "call_id", "interruptId", "interrupt_id", "subagentRunId")
_OF_MESSAGE = frozenset({*_IDS, "type", "role", "activityType", "timestamp"})
_STRUCTURE = _OF_MESSAGE | {
    *("status", "fate", "kind", "name", "op", "path", "command", "user", "remember", "roles", "authors"),
    *("agent", "tool", "owner", "requester", "threadId", "runId", "code", "parameters", "level"),
}
"""Keys whose values the server wrote, even if someone has typed the same word."""
_ARGUMENTS = frozenset({"args", "args_before", "editedArgs", "before", "details"})
"""Inside these a tool names the keys, so none of them is the server's."""
_FROM_ARGUMENTS = _ARGUMENTS | {"fields", "changes", "requirement", "inquiry", "message"}


class Phrase(NamedTuple):
    text: str
    in_edit: bool
    """Only such a phrase is erased from arguments. Any other that is found there is the owner's own."""
    as_word: bool


class Redaction:
    def __init__(self) -> None:
        self._phrases: dict[str, set[Phrase]] = defaultdict(set)
        self._messages: dict[str, list[Any]] = defaultdict(list)

    def add_phrases(
        self, about: Iterable[str], texts: Iterable[str | None], *, in_edit: bool = False
    ) -> None:
        """`about` are the ids of the calls, interrupts or tasks that may quote these texts."""
        stripped = {each.strip() for each in texts if each} - {"", ERASED}
        if typed := {Phrase(each, in_edit, in_edit and len(each) >= _WORD_LENGTH) for each in stripped}:
            for each in about:
                self._phrases[each] |= typed

    def add_message(self, message: Json) -> None:
        self._messages[message["id"]].append(message.get("content"))

    def __bool__(self) -> bool:
        return bool(self._phrases or self._messages)

    def of(self, value: Any, *about: str) -> Any:
        """A copy without the person's words. `about` are the ids of what the value belongs to, if it does not say."""
        return self._copy(value, self._about(about), only_edits=False, in_arguments=False)

    def of_anything(self, value: Any) -> Any:
        """The same, for a text that the server puts together from any of the thread's calls and tasks."""
        return self._copy(value, self._all(), only_edits=False, in_arguments=False)

    def of_remote(self, message: Json) -> Json:
        """The same for a message as a remote agent knows it. That has other ids, so it is known by its text."""
        if message["role"] == "tool":
            return dict(self.of_anything(message))
        if message["role"] == "user":
            sent = [
                each for contents in self._messages.values() for each in map(_text_sent, contents) if each
            ]
            known = "\n".join(_texts(message.get("content")))
            is_theirs = any(
                each == known or (len(each) >= DISTINCT_LENGTH and each in known) for each in sent
            )
            return erased_message(message) if is_theirs or message["id"] in self._messages else message
        edited = [each for each in self._all() if each.in_edit]
        calls = [
            call
            | {"function": call["function"] | {"arguments": _without(call["function"]["arguments"], edited)}}
            for call in message.get("toolCalls", ())
        ]
        return message | {"toolCalls": calls} if calls else message

    def _all(self) -> set[Phrase]:
        """Away from its own call, the same short word may well be someone else's."""
        return {each._replace(as_word=False) for each in self._about(self._phrases)}

    def _about(self, ids: Iterable[str]) -> set[Phrase]:
        # A task's later attempts are named by its id, a dot and a number.
        names = (name for each in ids for name in (each, each.partition(".")[0]))
        return {phrase for name in names for phrase in self._phrases.get(name, ())}

    def _copy(self, value: Any, phrases: set[Phrase], *, only_edits: bool, in_arguments: bool) -> Any:
        if isinstance(value, str):
            return _without(value, [each for each in phrases if each.in_edit or not only_edits])
        if isinstance(value, list):
            return [
                self._copy(each, phrases, only_edits=only_edits, in_arguments=in_arguments) for each in value
            ]
        if not isinstance(value, dict):
            return value
        ids = [] if in_arguments else [value[key] for key in _IDS if isinstance(value.get(key), str)]
        if any(value.get("content") in self._messages.get(each, ()) for each in ids):
            return erased_message(value)
        phrases = phrases | self._about(ids)
        copy = dict(value)
        if not in_arguments and value.get("activityType") == NOTICES:
            phrases |= self._about([NOTICES])
        for key in value if in_arguments else value.keys() - _fixed_keys(value):
            # A task's error is a `message` too.
            derived = key in _FROM_ARGUMENTS and value.get("type") != "SUBAGENT_ERROR"
            inside = in_arguments or key in _ARGUMENTS
            copy[key] = self._copy(value[key], phrases, only_edits=only_edits or derived, in_arguments=inside)
        if not in_arguments and "message" in value and "interruptId" in value:
            # An approval's message quotes the arguments of the call that it may repeat.
            earlier = self._about(each["callId"] for each in value.get("repeats", ()))
            copy["message"] = self._copy(copy["message"], earlier, only_edits=True, in_arguments=False)
        return copy


def _fixed_keys(value: Json) -> frozenset[str]:
    # The `reason` of a stored repeat is one of three fixed words.
    return _STRUCTURE | {"reason"} if "call_id" in value and "at" in value else _STRUCTURE


def erased_message(message: Json) -> Json:
    """A message, or the event that shows one, with only what gives it its place in the history."""
    kept = {key: value for key, value in message.items() if key in _OF_MESSAGE}
    if "activityType" in message:
        return kept | {"content": {"messageType": "erased", "textContent": ERASED}}
    return kept | {"content": ERASED}


def _text_sent(content: Any) -> str:
    return str(content["textContent"]) if isinstance(content, dict) else text_of(content)


def typed_in_edit(before: Any, after: Any) -> set[str]:
    """The texts that an edit has brought into a call's arguments."""
    return set(_texts(after)) - set(_texts(before))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _without(text: str, phrases: Collection[Phrase]) -> str:
    for phrase, _, as_word in sorted(phrases, key=lambda each: len(each.text), reverse=True):
        # The text may hold JSON, and that JSON a result which holds JSON again.
        escaped = dump_json(phrase)[1:-1]
        for form in dict.fromkeys((phrase, escaped, dump_json(escaped)[1:-1])):
            if len(form) < DISTINCT_LENGTH:
                before, after = _AROUND_A_WORD if as_word else _AROUND_A_QUOTATION
                text = re.sub(f"({before}){re.escape(form)}{after}", rf"\1{ERASED}", text)
                continue
            text = text.replace(form, ERASED)
            if len(form) > _START_LENGTH and (start := text.find(form[:_START_LENGTH])) >= 0:
                text = text[:start] + ERASED
    return text
