import os
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from agui_server import ConfigError
from agui_server.cli import app
from agui_server.cli.env_file import read_env_file
from agui_server.cli.target import load_server
from tests.support.docs import Page

PLAIN = "# Keys\nSHOP_KEY=pa$$word${HOME}\nSHOP_NAME=Café Noir\n"
MODEL = '[agents.a]\nmodel = "openai/m"\napi_key_env = "SHOP_KEY"\n'


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    own = {name: value for name, value in os.environ.items() if not name.startswith("AGUI_")}
    monkeypatch.setattr(os, "environ", own)
    monkeypatch.setattr("agui_server.server.environ", own)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("SHOP_", "export SHOP_").strip().encode(),
        "SHOP_KEY = 'pa$$word${HOME}' # old\n\n  SHOP_NAME=\"Café Noir\"  \nFROM_THE_SHELL\n".encode(),
    ],
)
def test_a_file_gives_the_same_values_however_it_was_saved(tmp_path, saved):
    (tmp_path / ".env").write_bytes(saved)
    assert read_env_file(None, tmp_path) == tmp_path / ".env"
    assert (os.environ["SHOP_KEY"], os.environ["SHOP_NAME"]) == ("pa$$word${HOME}", "Café Noir")


@pytest.mark.parametrize(
    "line", ["KEY: s3cret", 'KEY="s3cret', "sk-s3cret", "$env:KEY='s3cret'", "KEY=s3cret\0"]
)
def test_a_bad_line_is_named_by_its_number_and_nothing_is_set(tmp_path, line):
    (tmp_path / ".env").write_text(f"SHOP_NAME=a\n\n\n{line}\n")
    with pytest.raises(ConfigError, match=r"\.env, line 4: write NAME=value") as raised:
        read_env_file(None, tmp_path)
    assert "s3cret" not in raised.value.message
    assert "SHOP_NAME" not in os.environ


def test_the_guides_file_is_read_as_written(tmp_path):
    (tmp_path / ".env").write_text(Page("docs/guides/developing.md").example("ini"))
    read_env_file(None, tmp_path)
    assert (os.environ["SHOP_PASSWORD"], os.environ["AGUI_DATABASE"]) == ("pa$$ word", "sqlite:///dev.db")


def test_the_real_environment_wins(tmp_path):
    (tmp_path / ".env").write_text(PLAIN)
    os.environ["SHOP_KEY"] = "real"
    read_env_file(None, tmp_path)
    assert (os.environ["SHOP_KEY"], os.environ["SHOP_NAME"]) == ("real", "Café Noir")


def test_only_a_named_file_has_to_exist(tmp_path):
    assert read_env_file(None, tmp_path) is None
    (tmp_path / ".env").mkdir()
    assert read_env_file(None, tmp_path) is None
    with pytest.raises(ConfigError, match=r"There is no .*keys, which --env-file names"):
        read_env_file(tmp_path / "keys", tmp_path)


def test_the_file_beside_the_target_gives_its_key_and_its_database(tmp_path):
    (shop := tmp_path / "shop").mkdir()
    (shop / "agents.toml").write_text(f'database = "sqlite:///file.db"\n{MODEL}')
    (tmp_path / ".env").write_text("SHOP_KEY=of-another-folder")
    with pytest.raises(ConfigError, match=r"Set SHOP_KEY in the environment or in \.env"):
        load_server("shop")
    (shop / ".env").write_text("SHOP_KEY=k\nAGUI_DATABASE=sqlite:///env.db")
    assert load_server("shop")[0].database == "sqlite:///env.db"
    assert load_server("shop", "sqlite:///flag.db")[0].database == "sqlite:///flag.db"


def test_a_backup_copies_the_database_that_the_file_names(tmp_path, database):
    (tmp_path / ".env").write_text(f"AGUI_DATABASE={database}")
    if not database.startswith("sqlite"):
        pytest.skip("Only SQLite has `backup`.")
    result = CliRunner().invoke(app, ["backup", "copy.db"], catch_exceptions=False)
    assert database.removeprefix("sqlite:///") in result.stdout
    with closing(sqlite3.connect("copy.db")) as copy:
        assert copy.execute("select count(*) from sqlite_master").fetchone()[0] > 0


def test_the_gate_takes_no_key_from_a_file_that_the_editors_agent_could_write(tmp_path):
    (tmp_path / ".env").write_text("AGUI_APPROVER_KEY=chosen")
    arguments = ["http://127.0.0.1:1/mcp", "ends-it-early"]
    CliRunner().invoke(app, ["gate", *arguments])
    assert "AGUI_APPROVER_KEY" not in os.environ
    CliRunner().invoke(app, ["gate", "--env-file", ".env", *arguments])
    assert os.environ["AGUI_APPROVER_KEY"] == "chosen"
