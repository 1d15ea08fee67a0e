import pytest

from tests.access.office import decide, inbox
from tests.support.process import ServerProcess
from tests.support.server import until
from tests.timers.scene import fates, waiting


@pytest.mark.databases("sqlite", "postgres")
async def test_a_kill_loses_no_callback_or_request_and_runs_nothing_twice(database, tmp_path):
    journal = tmp_path / "journal"
    journal.touch()

    def begun():
        return [line.split() for line in journal.read_text().splitlines()]

    async with ServerProcess(
        "tests.timers.studio:app", database=database, env={"JOURNAL": str(journal)}
    ) as server:
        api = server.api
        for thread in ("waits", "stuck-early", "stuck-late"):
            await api.post(f"/threads/{thread}/messages?stream=false", json={"content": "render"})
        for thread in ("stuck-paying", "filed"):
            await api.say("pay", thread)
        paying, filed = await inbox(api)
        await decide(api, paying, approved=True)
        await until(lambda: len(begun()) == 4)
        paths = dict(begun())
        (await api.post(paths["stuck-early"], json={"result": "early"})).raise_for_status()

        await server.restart()
        await fates(api, "done", thread="stuck-early")
        await fates(api, "may_have_run", thread="stuck-paying")
        assert {each["threadId"] for each in await waiting(api, 3)} == {"filed", "stuck-paying", "stuck-late"}
        assert (await api.say("Hello", "stuck-paying")).text == "Done."
        await decide(api, filed, approved=True)
        for thread in ("waits", "stuck-late", "stuck-early") * 2:
            (await api.post(paths[thread], json={"result": "early"})).raise_for_status()
        for thread in ("waits", "stuck-late", "filed"):
            await fates(api, "done", thread=thread)
        assert sorted(thread for thread, _ in begun()) == sorted([*paths, "filed"])
        assert "cbk_" not in server.output
