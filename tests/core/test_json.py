"""JSON from outside is refused for the same cause on every version of Python."""

import json

import pytest

from agui_server.core.base.text import MAX_DEPTH, parse_json


@pytest.mark.parametrize("levels", [MAX_DEPTH + 1, 5_000, 200_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"]\\"}":', "}")])
@pytest.mark.parametrize("ending", ["whole", "cut off", "followed by rubbish"])
def test_deep_nesting_is_named_whatever_comes_after_it(levels, opening, closing, ending):
    whole = opening * levels + "0" + closing * levels
    text = {"whole": whole, "cut off": opening * levels, "followed by rubbish": whole + "?"}[ending]
    with pytest.raises(ValueError, match="nested more than 64 levels"):
        parse_json(text)


def test_the_deepest_nesting_that_is_allowed_is_read():
    text = "[" * MAX_DEPTH + "]" * MAX_DEPTH
    assert parse_json(text) == json.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        "[" * MAX_DEPTH,
        "[" + "[]," * 100,
        '["' + "[" * 100 + '",',
        '["\\"' + "[" * 100 + "\n",
        "?" + "[" * 100,
    ],
    ids=["at the limit", "side by side", "in a string", "in a broken string", "after the fault"],
)
def test_other_faults_are_not_blamed_on_nesting(text):
    with pytest.raises(json.JSONDecodeError):
        parse_json(text)
