import io

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from agui_server.cli.terminal.prose import Draft, Prose

BLOCKS = [
    "# Title",
    "Some\ntext",
    "- a\n\n- b",
    "```py\nx\n\ny\n```",
    "a | b\n-|-\n1 | 2",
    "> quote",
    "Big\n===",
]


def shown(text):
    console = Console(file=io.StringIO(), width=40)
    console.print(Prose(text))
    return console.file.getvalue()


def lines(text):
    return [line for line in shown(text).split("\n") if line.strip()]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(BLOCKS), max_size=5), st.integers(1, 9))
def test_block_by_block_gives_what_the_whole_gives(blocks, size):
    text, draft = "\n\n".join(blocks), Draft()
    pieces = [draft.add(text[start : start + size]) for start in range(0, len(text), size)] + [draft.take()]
    assert [line for piece in pieces for line in lines(piece)] == lines(text)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["\x1b", "\x9b", "\r", "&#13;", "%1B", "<http://a/", ">", "![a](", ")", "`", "\n"])
    )
)
def test_no_control_character_comes_out(parts):
    assert not set(shown("".join(parts))) & set("\x1b\x9b\r")
