import subprocess
import sys

from typer.testing import CliRunner

from agui_server.cli import app
from tests.support.command import environment, run_command, said, serving


def test_a_new_project_checks_passes_its_test_and_serves(tmp_path):
    assert run_command("init", "my shop", cwd=tmp_path).returncode == 0
    project = tmp_path / "my shop"
    assert ".env" in (project / ".gitignore").read_text().splitlines()

    assert "refund (needs approval)" in run_command("check", cwd=project).stdout
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        cwd=project,
        env=environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"),
        capture_output=True,
        text=True,
    )
    assert "2 passed" in tests.stdout, tests.stdout
    assert not list(project.glob("*.db*"))

    with serving("serve", cwd=project) as served:
        asked = served.say("t", "Refund order A100")
        assert "Refunded $49.00" in said(served.answer("t", asked, approved=True))


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "shop.py").write_text("mine")
    result = run_command("init", cwd=tmp_path)
    assert result.returncode == 1
    assert "already has shop.py" in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("shop.py", "mine")]


def test_init_adds_to_a_gitignore_that_exists(tmp_path):
    (tmp_path / ".gitignore").write_text("*.db\nmine")
    assert "serve --reload" in CliRunner().invoke(app, ["init", str(tmp_path)]).stdout
    lines = (tmp_path / ".gitignore").read_text().splitlines()
    assert (lines[:3], lines.count("*.db")) == (["*.db", "mine", ".env"], 1)


def test_check_fails_with_the_key_at_fault(tmp_path):
    (tmp_path / "agents.toml").write_text('[agents.a]\nmodle = "openai/small"')
    result = run_command("check", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr == "Error: agents.toml: agents.a: unknown key `modle`. Did you mean 'model'?\n"
