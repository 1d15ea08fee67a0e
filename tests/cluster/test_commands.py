"""What the cluster's commands and settings refuse, and the guide's examples."""

import pytest

from agui_server import Cluster, ConfigError, Server
from agui_server.runtime.base.lease import FRESH_SECONDS
from tests.support.command import run_command
from tests.support.docs import Page

AGENT = '[agents.a]\nmodel = "openai/x"\napi_base = "http://127.0.0.1:9/v1"\n'


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("worker", "A worker needs PostgreSQL"),
        ("serve --no-worker --port=0", "A gateway without a worker needs PostgreSQL"),
        ("copy-database postgresql://host/name agui.db", "Name a SQLite file first"),
    ],
)
def test_a_role_that_sqlite_cannot_have_is_refused(tmp_path, command, cause):
    (tmp_path / "agents.toml").write_text(AGENT)
    done = run_command(*command.split(), cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert cause in done.stderr
    assert not list(tmp_path.glob("*.db"))


def test_the_guides_settings_are_the_defaults(tmp_path):
    settings = Page("docs/guides/cluster.md").example("toml")
    (path := tmp_path / "agents.toml").write_text(settings + AGENT)
    assert Server.from_file(path).cluster == Cluster()
    path.write_text(settings.replace("200", "3") + AGENT)
    assert Server.from_file(path).cluster == Cluster(concurrency=3)


def test_a_worker_must_have_room():
    with pytest.raises(ConfigError, match="`concurrency` must be at least 1"):
        Cluster(concurrency=0)


def test_a_takeover_cannot_come_while_a_frozen_worker_would_still_start_a_tool():
    with pytest.raises(ConfigError, match="`takeover_after` must be at least 3"):
        Cluster(takeover_after=FRESH_SECONDS)
