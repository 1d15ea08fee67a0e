import pytest

from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Allow, Ask, Deny
from agui_server.tools import tool


def pay(to: str, cents: int): ...


async def verdict(approval, ctx, cents):
    gated = tool(pay, approval=approval)
    return await gated.review(gated.validate({"to": "shop", "cents": cents}), ctx)


async def over_limit(run: Context, /, *, cents, limit=500):
    return run.agent == "shop" and cents > limit


@pytest.mark.parametrize(
    "approval",
    [
        lambda args: args["cents"] > 500,
        lambda a: a["cents"] > 500,
        lambda cents: cents > 500,
        lambda cents, to: to == "shop" and cents > 500,
        lambda cents, **_: cents > 500,
        lambda **kwargs: kwargs["cents"] > 500,
        lambda args, ctx: ctx.user.id == "local" and args["cents"] > 500,
        lambda ctx, args: ctx.user.id == "local" and args["cents"] > 500,
        over_limit,
    ],
)
async def test_each_shape_of_function_asks_above_its_limit(ctx, approval):
    assert await verdict(approval, ctx, "501") == Ask()
    assert await verdict(approval, ctx, 500) == Allow()


async def test_verdicts_pass_through(ctx):
    assert await verdict(True, ctx, 1) == Ask()
    assert await verdict(Ask(role="finance"), ctx, 1) == Ask(role="finance")
    assert await verdict(lambda: Deny("Closed"), ctx, 1) == Deny("Closed")
    assert tool(pay).review is None


async def test_a_forgotten_return_does_not_allow_the_call(ctx):
    with pytest.raises(ConfigError, match="not NoneType"):
        await verdict(lambda args: None, ctx, 1)


async def test_the_function_cannot_change_the_arguments(ctx):
    args = {"to": "shop", "cents": 900}
    await tool(pay, approval=lambda args: args.pop("cents") > 1).review(args, ctx)
    assert args == {"to": "shop", "cents": 900}


@pytest.mark.parametrize(
    ("approval", "cause"),
    [
        (lambda cent: cent == 1, "Did you mean 'cents'"),
        (lambda *args: True, r"cannot take \*args"),
        (lambda a, b: True, "twice"),
        ("always", "must be True, False"),
        (None, "must be True, False"),
        (Ask, "must be True, False"),
    ],
)
def test_an_approval_that_cannot_work_is_refused_at_definition(approval, cause):
    with pytest.raises(ConfigError, match=cause):
        tool(pay, approval=approval)
