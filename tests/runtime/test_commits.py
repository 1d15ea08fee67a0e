"""What a run costs the database and the garbage collector, counted and never timed."""

import gc

from agui_server import Agent, Server
from agui_server.runtime.base.lease import fenced
from agui_server.testing import ScriptedModel, call
from tests.support.server import running
from tests.support.tools import Gate, paying


async def test_a_result_and_the_step_after_it_share_a_commit(serve, monkeypatch):
    tool, model, writes = Gate(), Gate(), []
    api = await serve(ScriptedModel(call("pay", cents=5), model), [paying([], tool)])
    async with api.live("/threads/t/messages", {"content": "pay"}) as live:
        await tool.reached()
        db = serve.server._rt.db
        monkeypatch.setattr(db, "write", lambda work, write=db.write: (writes.append(work), write(work))[1])
        tool.open()
        await live.until("TOOL_CALL_RESULT")
        await model.reached()
        assert [getattr(work, "func", None) for work in writes].count(fenced) == 1


async def test_only_a_server_that_is_the_whole_application_tunes_the_collector(database):
    server, before = Server([Agent("agent", model=ScriptedModel())], database=database), gc.get_threshold()
    async with server.lifespan():
        assert gc.get_threshold() == before
    async with running(server):
        assert gc.get_threshold()[0] > before[0]
        assert gc.get_freeze_count() > 10_000
    assert gc.get_threshold() == before
    assert gc.get_freeze_count() < 10_000
