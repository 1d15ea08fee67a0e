"""One real server process, with an agent on each dialect, is killed twice during each agent's payment."""

import json
from contextlib import AsyncExitStack

from tests.providers.dialects import DIALECTS, signed_call, signed_in
from tests.support.process import ServerProcess
from tests.support.providers import Hold


async def test_a_payment_survives_kills_with_its_signed_reasoning_and_no_provider_library(database, tmp_path):
    async with AsyncExitStack() as stack:
        holds = {name: Hold() for name in DIALECTS}
        providers = {}
        for name, dialect in DIALECTS.items():
            turns = signed_call("look", "balance"), signed_call("pay", "pay", cents=5)
            providers[name] = stack.enter_context(dialect.stand_in([*turns, ["Pa", holds[name]], "Paid."]))
        agents = {name: dialect.reach(providers[name].url) for name, dialect in DIALECTS.items()}
        env = {"SHOP_AGENTS": json.dumps(agents), "SHOP_PAYMENTS": str(payments := tmp_path / "payments")}
        server = ServerProcess("tests.providers.shop:app", database=database, env=env)
        api = (await stack.enter_async_context(server)).api

        asked = {name: await api.say("Pay 5", name, agent=name) for name in DIALECTS}
        for run in asked.values():
            assert "About pay." in "".join(event["delta"] for event in run.of("REASONING_MESSAGE_CONTENT"))
            assert run.interrupts[0]["metadata"]["args"] == {"cents": 5}
        await server.restart()
        assert not payments.exists()

        for name, run in asked.items():
            approval = {"interruptId": run.interrupts[0]["id"], "approved": True}
            async with api.live(f"/threads/{name}/resume", approval) as live:
                # The stand-in holds the rest of the answer back, so this text was streamed.
                assert (await live.until("TEXT_MESSAGE_CONTENT"))["delta"] == "Pa"
        await server.restart()

        for name, provider in providers.items():
            await api.settled(name)
            assert (await api.messages(name))[-1]["content"] == "Paid."
            assert signed_in(provider.requests[-1], "look", "pay") == ["look", "pay"]
            assert (len(provider.requests), provider.unsupported) == (4, [])
        assert providers["anthropic"].dropped(providers["anthropic"].requests[-1]) == []
        assert payments.read_text().splitlines() == [f"{name} 5" for name in DIALECTS]
        assert not {"litellm", "openai", "anthropic", "google.genai"} & {*(await api.get("/modules")).json()}
