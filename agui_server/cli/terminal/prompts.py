"""What the person types: messages, and answers to interrupts."""

import asyncio
import json
import re
import sys
from collections.abc import Awaitable, Callable

from ag_ui import core as agui
from prompt_toolkit import Application, PromptSession
from prompt_toolkit.history import DummyHistory
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.validation import Validator

from agui_server.core.base.text import Json, parse_json
from agui_server.core.calls.decoding import decoded

ShowEdit = Callable[[Json], Awaitable[bool]]
"""Shows the preview of edited arguments. It gives False if there is none, as when the server refuses them."""

_MENU = {
    "yes": "[y]es",
    "no": "[n]o",
    "edit": "[e]dit",
    "always": "[a]lways in this thread",
    "later": "[l]ater",
}


class Prompts:
    def __init__(self) -> None:
        keys = KeyBindings()

        @keys.add("escape", "enter")
        def break_line(event: KeyPressEvent) -> None:
            event.current_buffer.newline(copy_margin=False)

        self._input = create_input()
        self._composer: PromptSession[str] = PromptSession(key_bindings=keys, input=self._input)
        self._unsent = ""

    async def message(self) -> str:
        """Read one message. If a run that starts elsewhere cancels this, the next call keeps what was typed."""
        typed, self._unsent = self._unsent, ""
        try:
            return await self._composer.prompt_async("> ", default=typed)
        except KeyboardInterrupt:
            if self._composer.default_buffer.text:
                return ""
            raise EOFError from None
        except BaseException:
            self._unsent = self._composer.default_buffer.text
            raise

    def give_back(self, text: str) -> None:
        """Put a message that could not be sent back into the next prompt."""
        self._unsent = text

    async def answer(self, interrupt: agui.Interrupt, show_edit: ShowEdit) -> Json | None:
        """The answer's payload, or None to leave it for later."""
        await self._drop_typeahead()
        facts = interrupt.metadata or {}
        try:
            if interrupt.reason != "input_required":
                return await self._decision(facts, show_edit)
            options = {str(number): option for number, option in enumerate(facts.get("options", ()), 1)}
            text = await self._line(
                "Answer: ", Validator.from_callable(lambda t: bool(t.strip()), "Type an answer.")
            )
            return {"answer": text if text in options.values() else options.get(text, text)}
        except KeyboardInterrupt:
            return None

    async def _decision(self, facts: Json, show_edit: ShowEdit) -> Json | None:
        editable = facts.get("kind") == "approval" and facts.get("args")
        offered = {"edit": editable, "always": facts.get("canRemember"), "later": True}
        question = "Run it again?" if facts.get("kind") == "unknown_outcome" else "Approve?"
        match await self._choice(question, "yes", "no", *(word for word, shown in offered.items() if shown)):
            case "yes":
                return {"approved": True}
            case "always":
                return {"approved": True, "remember": "thread"}
            case "no":
                return {
                    "approved": False,
                    "reason": await self._line("Tell the agent why (optional): ") or None,
                }
            case "edit":
                edited = {name: await self._value(name, value) for name, value in facts["args"].items()}
                edited = decoded(edited, facts.get("parameters", {}))
                previewed = await show_edit(edited)
                await self._drop_typeahead()
                if previewed and await self._choice("Approve as edited?", "yes", "no") == "yes":
                    return {"approved": True, "editedArgs": edited}
                return await self._decision(facts, show_edit)
        return None

    async def _choice(self, question: str, *words: str) -> str:
        """Ask for one of `words`, or its first letter. There is no default, so Enter alone decides nothing."""
        meanings = {typed: word for word in words for typed in (word, word[0])}
        known = Validator.from_callable(
            lambda text: text.strip().lower() in meanings, "Type one of the letters.", True
        )
        menu = ", ".join(_MENU[word] for word in words)
        return meanings[(await self._line(f"{question} {menu}: ", known)).lower()]

    async def _value(self, name: str, value: object) -> object:
        """Let the person edit one argument: plain text as it is, and anything else as JSON."""
        if isinstance(value, str) and value.isprintable() and value == value.strip():
            return await self._line(f"{json.dumps(name)[1:-1]}: ", default=value)
        valid = Validator.from_callable(_is_json, "This value must be JSON.", move_cursor_to_end=True)
        return _typed(await self._line(f"{json.dumps(name)[1:-1]} (JSON): ", valid, json.dumps(value)))

    async def _line(self, label: str, validator: Validator | None = None, default: str = "") -> str:
        session: PromptSession[str] = PromptSession(history=DummyHistory(), input=self._input)
        text = await session.prompt_async(
            label, default=default, validator=validator, validate_while_typing=False
        )
        return text.strip()

    async def _drop_typeahead(self) -> None:
        """Discard keys that were typed before the card was shown, so that an early "y" cannot approve it."""
        if sys.platform == "win32":
            self._input.read_keys()
        else:
            import termios

            termios.tcflush(self._input.fileno(), termios.TCIFLUSH)
        # prompt_toolkit gives the keys that it has read ahead to its next application. This one ignores them.
        # It must come second, or it would itself read ahead from the terminal.
        sink: Application[None] = Application(Layout(Window()), input=self._input, output=DummyOutput())

        def exit_soon() -> None:
            asyncio.get_running_loop().call_soon(sink.exit)

        await sink.run_async(pre_run=exit_soon)


def _typed(text: str) -> object:
    """The value of this JSON. A person may also leave out the zero of a number such as 0.5."""
    return parse_json(re.sub(r"^\s*(-?)\.(?=\d)", r"\g<1>0.", text))


def _is_json(text: str) -> bool:
    try:
        _typed(text)
    except ValueError:
        return False
    return True
