import json

import pytest
import uvloop

from agui_server import ConfigError, Workspace
from tests.support.server import until
from tests.tools.processes import ended

CHILD = "import subprocess; print(subprocess.Popen(['sleep', '600']).pid, flush=True)"


@pytest.fixture
def python(start, tmp_path):
    async def run(code, *args, **options):
        chat = await start(Workspace(tmp_path, commands=["python"], **options))
        return await chat.approved("run_command", argv=["python", "-S", "-c", code, *args])

    return run


async def test_a_listed_command_is_shown_and_runs_in_the_root_with_no_shell(start, tmp_path):
    chat = await start(Workspace(tmp_path, commands=["touch"]))
    argv = ["touch", "a; b", "$HOME", "*"]
    asked = await chat.call("run_command", argv=argv)
    assert asked.interrupts[0]["metadata"]["details"] == {"command": argv}
    assert not list(tmp_path.iterdir())
    assert (await chat.approve()).results == ["Exit status 0\n"]
    assert {file.name for file in tmp_path.iterdir()} == set(argv[1:])


async def test_an_unlisted_command_is_denied_without_asking(start, tmp_path):
    chat = await start(Workspace(tmp_path, commands=["echo safe"]))
    for argv in (["true"], ["echo"], ["echo", "safer"], ["./echo", "safe"], ["echo safe"]):
        assert "must begin with one of: echo safe" in await chat.result("run_command", argv=argv)
    assert await chat.approved("run_command", argv=["echo", "safe", "too"]) == "Exit status 0\nsafe too\n"


async def test_a_command_gets_only_the_variables_that_are_passed(python, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "classified")
    monkeypatch.setenv("STAGE", "test")
    result = await python("import os, json; print(json.dumps(dict(os.environ)))", pass_env=["STAGE"])
    assert json.loads(result.partition("\n")[2])["STAGE"] == "test"
    assert "classified" not in result


async def test_a_failure_gives_its_status_and_both_ends_of_its_output(python):
    result = await python("import sys; print('first', 'x' * 10**6, flush=True); sys.exit('last')")
    assert result.startswith("Exit status 1\nfirst x")
    assert result.endswith("x\nlast\n")
    assert len(result) < 31_000


def test_a_script_can_write_to_dev_stderr_on_the_servers_event_loop(tmp_path, ctx):
    async def run():
        async with Workspace(tmp_path, commands=["sh"]).open([]) as tools:
            return await tools[-1].run(
                {"argv": ["sh", "-c", "echo a >/dev/stdout; echo b >/dev/stderr"]}, ctx
            )

    assert uvloop.run(run()) == "Exit status 0\na\nb\n"


async def test_endless_output_is_stopped(python):
    assert "stopped after 20 MB" in await python("while True: print('x' * 10**5)")


async def test_a_timeout_ends_the_children_too(start, tmp_path):
    chat = await start(Workspace(tmp_path, commands=["sh"], timeout=2))
    result = await chat.approved("run_command", argv=["sh", "-c", "sleep 600 & echo $!; wait"])
    assert "stopped after 2 s" in result
    await until(lambda: ended(result.splitlines()[1]))


async def test_a_child_in_the_background_neither_holds_the_call_nor_outlives_it(python):
    result = await python(CHILD)
    assert result.startswith("Exit status 0")
    await until(lambda: ended(result.split()[-1]))


async def test_the_sandbox_wraps_each_command(python, tmp_path):
    result = await python("import os; print(os.environ['JAIL'])", sandbox=["env", "JAIL={root}"])
    assert result == f"Exit status 0\n{tmp_path.resolve()}\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"commands": ["no-such-program"]}, "'no-such-program' was not found"),
        ({"commands": ["echo"], "sandbox": ["no-such-jail"]}, "'no-such-jail' was not found"),
        ({"commands": [" "]}, "must be words"),
        ({"commands": "echo"}, "must be a list"),
        ({"commands": ["echo"], "pass_env": ["NOT_SET_HERE"]}, "NOT_SET_HERE is not set"),
    ],
)
async def test_a_fault_in_the_set_up_stops_start_up(start, tmp_path, options, cause):
    with pytest.raises(ConfigError, match=cause):
        await start(Workspace(tmp_path, **options))
