import pytest

from agui_server import Agent, Approval, ConfigError, Deny, Limits, Middleware, ServerLimits, ask_user
from agui_server.testing import ScriptedModel


class Misspelt(Middleware):
    async def reviw(self, call, ctx):
        return Deny()


class Short(Middleware):
    async def review(self, call):
        return Deny()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"middleware": (Approval(name) for name in ["pay"])}, "`middleware` must be a list, not generator"),
        ({"private": map(str, ["pay"])}, "`private` must be a list, not map"),
        ({"middleware": [Misspelt()]}, "Misspelt overrides neither `review` nor `wrap`"),
        ({"middleware": [Short()]}, r"Short.review must take \(self, call, ctx\)"),
        ({"middleware": [Short]}, "not an instance of Middleware"),
        ({"tools": ask_user}, "`tools` must be a list"),
        ({"fallbacks": "openai/gpt-6-luna"}, "`fallbacks` must be a list, not str"),
        ({"suggestions": "Hello"}, "`suggestions` must be a list"),
        ({"instructions": None}, "`instructions` must be text"),
        ({"instructions": lambda: "Be brief."}, "function of one argument"),
        ({"temperature": "0.2"}, "`temperature` must be a number"),
        ({"limits": {"turns": 3}}, "`limits` must be a Limits"),
    ],
)
def test_option_that_could_not_work_is_refused_at_once(options, cause):
    with pytest.raises(ConfigError, match=cause):
        Agent("a", model=ScriptedModel(), **options)


@pytest.mark.parametrize("value", [None, "3", 0])
def test_limit_is_a_number_above_zero(value):
    for kind, name in ((Limits, "turns"), (ServerLimits, "runs")):
        with pytest.raises(ConfigError, match=f"`{name}` must be a number above 0"):
            kind(**{name: value})
