import os
from pathlib import PurePath
from unicodedata import normalize
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server import ConfigError, Server, ToolError, Workspace
from agui_server.testing import call
from agui_server.tools.workspace import reading
from agui_server.tools.workspace.root import Root
from agui_server.tools.workspace.text import Revision
from tests.support.pdfs import png
from tests.support.server import Api, running

PAGE = "<h1>Café</h1>\n<p>Open</p>\n<p>Daily</p>\n"


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "site").mkdir()
    (root / "index.html").write_bytes(PAGE.encode())
    return root


@pytest.fixture
async def chat(start, root):
    return await start(Workspace(root))


def details(run):
    return run.interrupts[0]["metadata"]["details"]


async def test_reads_run_without_asking(chat, root):
    for name in ("css/main.css", "node_modules/x/open.js"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text("/* open */")
    (root / "home.html").symlink_to("index.html")
    assert await chat.result("read_file", path="home.html") == PAGE
    assert await chat.result("read_file", path=str(root / "css/../index.html"), line=3) == "<p>Daily</p>\n"
    assert await chat.result("list_files") == "home.html\nindex.html\ncss/main.css"
    assert await chat.result("list_files", pattern="**/*.css") == "css/main.css"
    assert await chat.result("list_files", path="node_modules") == "node_modules/x/open.js"
    assert await chat.result("list_files", pattern="./{css,js}/*.{css,js}") == "css/main.css"
    (root / "images").symlink_to("css")
    (root / "icon.png").write_bytes(png())
    assert await chat.result("list_files", pattern="i*") == "icon.png\nimages/\nindex.html"
    assert await chat.result("search_files", text="OPEN", pattern="i*") == "index.html:2: <p>Open</p>"


async def test_nothing_outside_or_secret_is_read_written_listed_or_found(start, root, tmp_path):
    hidden = ["../out.txt", ".env", "a/.ENV.local", "tls.PEM", ".git/config", "agents.toml", "drafts/x.md"]
    hidden += [
        ".env~",
        ".env_prod",
        "#.env#",
        "tls.key.bak",
        "x.tfstate.backup",
        "agents copy.toml",
        "a/z.log",
    ]
    for name in hidden:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("classified")
    (root / ".env.example").write_text("KEY=")
    (root / "deck.key").write_text("slides")
    links = {"up": "..", "out": "../out.txt", "env": ".env", "repo": ".git", "gone": "../new.txt"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    chat = await start(Workspace(root, hide=["drafts/", "a/**/*.{log,tmp}"], reveal=["deck.key"]))

    for path in [*hidden, str(tmp_path / "out.txt"), "up/out.txt", "out", "env", "repo/config", "gone"]:
        for name, args in (("read_file", {}), ("write_file", {"content": "x"})):
            result = await chat.result(name, path=path, **args)
            assert "outside the workspace" in result or "out of reach" in result, (name, path)
    assert await chat.result("list_files") == ".env.example\ndeck.key\nindex.html"
    assert await chat.result("search_files", text="classified") == "No matches."


async def test_hiding_reaches_into_subfolders_and_revealing_a_folder_does_not(start, root):
    for name in ("private/old/pay.txt", ".docker/config.json", ".docker/key.pem"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("text")
    chat = await start(Workspace(root, hide=["private/*.txt"], reveal=[".docker"]))
    assert await chat.result("list_files") == "index.html\n.docker/config.json"


async def test_a_private_key_is_out_of_reach_under_any_name(start, root):
    key = f"-----BEGIN PRIVATE KEY-----\n{'Ab/+' * 16}\n"
    for name, text in {
        "deploy": key,
        "shop-4711.json": repr(key),
        "sample": key,
        "parse.py": key[:28],
    }.items():
        (root / name).write_text(text)
    chat = await start(Workspace(root, reveal=["sample"]))
    assert "holds a private key" in await chat.result("read_file", path="deploy")
    assert "holds a private key" in await chat.result("write_file", path="shop-4711.json", content="x")
    found = await chat.result("search_files", text="begin")
    assert [line.partition(":")[0] for line in found.splitlines()[:-1]] == ["parse.py", "sample"]


async def test_a_walk_ends_in_time_also_where_it_finds_no_file(chat, root, monkeypatch):
    (root / "a/b").mkdir(parents=True)
    monkeypatch.setattr(reading, "WALK_SECONDS", -1)
    assert "Narrow the path" in await chat.result("list_files", path="a")


@pytest.mark.parametrize("swapped", ["docs", "docs/a.txt"])
def test_a_link_that_appears_after_the_check_is_not_followed(root, tmp_path, swapped):
    for folder in (root, tmp_path):
        (folder / "docs").mkdir()
        (folder / "docs/a.txt").write_text("kept")
    files = Root(root, (), (), ())
    checked = files.resolve("docs/a.txt")
    (root / swapped).rename(root / "moved")
    (root / swapped).symlink_to(tmp_path / swapped)
    with pytest.raises(ToolError):
        files.read(checked)
    with pytest.raises(ToolError):
        files.change(checked, lambda _: b"changed")
    assert (tmp_path / "docs/a.txt").read_text() == "kept"


async def test_the_servers_own_files_are_out_of_reach(root):
    (root / "prompt.md").write_text("Instructions")
    (root / "prod.toml").write_text(
        'database = "sqlite:///threads.data"\n[agents.a]\nmodel.import = "agui_server.testing:ScriptedModel"\n'
        'instructions.file = "prompt.md"\nworkspace.root = "."'
    )
    server = Server.from_file(root / "prod.toml")
    server.agents["a"].model.turns += [[call("list_files"), call("read_file", path="threads.data-wal")], "Ok"]
    async with running(server) as url, Api(url) as api:
        refused, listed = sorted((await api.say("Look")).results)
    assert listed == "index.html"
    assert "out of reach" in refused


async def test_a_write_shows_its_diff_and_waits(chat, root):
    file = root / "index.html"
    file.chmod(0o751)
    with file.open("rb") as reader:
        asked = await chat.call("edit_file", path="index.html", old="Open", new="Shut")
        assert details(asked)["diff"] == (
            "--- a/index.html\n+++ b/index.html\n@@ -1,3 +1,3 @@\n"
            " <h1>Café</h1>\n-<p>Open</p>\n+<p>Shut</p>\n <p>Daily</p>\n"
        )
        assert details(asked).keys() == {"diff", "covers"}
        assert file.read_bytes() == PAGE.encode()
        assert (await chat.approve()).results == ["Saved index.html."]
        assert reader.read() == PAGE.encode(), "the file is replaced whole, never rewritten in place"
    assert file.read_bytes() == PAGE.replace("Open", "Shut").encode()
    assert file.stat().st_mode & 0o777 == 0o751
    assert os.listdir(root) == ["index.html"]


async def test_a_new_file_gets_its_folders_only_after_approval_and_may_be_edited(chat, root):
    asked = await chat.call("write_file", path="a/b.txt", content="x")
    assert details(asked)["diff"].endswith("@@ -0,0 +1,1 @@\n+x\n\\ No newline at end of file\n")
    assert not (root / "a").exists()
    await chat.approve(edited_args={"path": "a/c.txt", "content": "y"})
    assert [(file.name, file.read_text()) for file in (root / "a").iterdir()] == [("c.txt", "y")]


@pytest.mark.parametrize("meanwhile", ["changed", "created", "deleted", "linked"])
async def test_nothing_is_written_if_the_file_changed_since_it_was_shown(chat, root, meanwhile):
    file = root / ("new.html" if meanwhile == "created" else "index.html")
    await chat.call("write_file", path=file.name, content="mine")
    if meanwhile in ("changed", "created"):
        file.write_text("theirs")
    else:
        file.rename(root / "other.html")
    if meanwhile == "linked":
        file.symlink_to("other.html")
    before = {file: file.read_bytes() for file in root.iterdir()}
    assert "has changed since the diff was shown" in (await chat.approve()).results[0]
    assert {file: file.read_bytes() for file in root.iterdir()} == before


async def test_edits_that_run_side_by_side_lose_nothing(chat, root):
    (root / "n.txt").write_text("start a b c d e f")
    await chat.call("edit_file", path="n.txt", old="start", new="go")
    [asked] = (await chat.http.get(f"/threads/{chat.thread_id}")).json()["interrupts"]
    answer = {"interruptId": asked["id"], "approved": True, "remember": "thread"}
    chat.model.turns.append([call("edit_file", path="n.txt", old=c, new=c.upper()) for c in "abcdef"])
    await chat.http.post(f"/threads/{chat.thread_id}/resume", json=answer)
    assert (root / "n.txt").read_text() == "go A B C D E F"


@pytest.mark.parametrize(
    ("mark", "encoding", "word", "untouched"),
    [
        (b"", "cp1252", "Café", b""),
        (b"\xff\xfe", "utf-16-le", "Café", b""),
        (b"\xfe\xff", "utf-16-be", "Café", b""),
        # Python would write this character, which has two codes, with the other one.
        (b"", "cp932", "山田です", b"\xfb\xfc"),
    ],
)
async def test_a_file_is_read_found_and_edited_in_its_own_encoding(
    chat, root, mark, encoding, word, untouched
):
    def saved(last):
        return mark + untouched + f"{word},1\r\n{last}\r\n".encode(encoding)

    (root / "list.csv").write_bytes(saved("old,2"))
    read, _, guess = (await chat.result("read_file", path="list.csv")).partition("\n[")
    assert (read.endswith(f"{word},1\nold,2\n"), "not in Unicode" in guess) == (True, not mark)
    assert "list.csv:1:" in await chat.result("search_files", text=word, pattern="*.csv")
    assert Revision(
        PurePath("a"), saved("old,2"), f"{untouched.decode(encoding)}{word},1\n{word},2\n"
    ).data() == saved(f"{word},2")


async def test_a_call_that_cannot_work_says_why_and_asks_nobody(chat, root):
    os.mkfifo(root / "pipe")
    (root / "pasted.txt").write_bytes("a\xa0b".encode())
    (root / "old.txt").write_bytes("Café".encode("cp1252"))
    (root / "data.bin").write_bytes(bytes(range(256)))
    with (root / "huge.log").open("wb") as file:
        file.truncate(10_000_001)
    for name, args, cause in [
        ("read_file", {"path": "nope"}, "There is no file nope"),
        ("read_file", {"path": "."}, "is a folder"),
        ("read_file", {"path": "pipe"}, "not a plain file"),
        ("read_file", {"path": "data.bin"}, "not text"),
        ("read_file", {"path": "huge.log"}, "limit of 10 MB"),
        ("read_file", {"path": "x" * 300}, "too long"),
        ("list_files", {"path": "nope"}, "No such file"),
        ("list_files", {"path": "x" * 300}, "too long"),
        ("search_files", {"text": "Caf"}, "not text: data.bin, huge.log, pipe"),
        ("list_files", {"pattern": "{a,b}" * 30}, "fewer braces"),
        ("list_files", {"pattern": "{" * 1_000}, "fewer braces"),
        ("write_file", {"path": "docs/", "content": ""}, "names a folder"),
        ("write_file", {"path": "old.txt", "content": "Łódź"}, "in Windows-1252, which has no 'Ł'"),
        ("write_file", {"path": "index.html/x", "content": "x"}, "Not a directory"),
        ("write_file", {"path": "index.html", "content": PAGE}, "has this text already"),
        ("edit_file", {"path": "index.html", "old": "Shut", "new": "x"}, "Not run: `old` is not in"),
        ("edit_file", {"path": "pasted.txt", "old": "a b", "new": "x"}, "no-break spaces"),
        ("edit_file", {"path": "index.html", "old": "<p>", "new": "x"}, "more than once"),
    ]:
        result = await chat.result(name, **args)
        assert cause in result
        assert str(root) not in result


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("Daily</p>\n", "Daily</p>\r\n"),
        lambda text: normalize("NFD", text),
    ],
    ids=["byte-order mark", "Windows", "old Mac", "mixed", "separate accents"],
)
async def test_a_file_as_people_save_it_works_alike_and_keeps_its_form(chat, root, saved):
    file = root / normalize("NFD", "Menú 1.HTM")
    file.write_bytes(saved(PAGE).encode())
    assert normalize("NFC", await chat.result("read_file", path="Menú 1.HTM")) == PAGE
    found = await chat.result("search_files", text="café", pattern="menú*.htm")
    assert found == f"{file.name}:1: <h1>Café</h1>"
    await chat.approved("edit_file", path="Menú 1.HTM", old="Café</h1>\n<p>Open", new="Bar</h1>\n<p>Shut")
    assert file.read_bytes() == saved("<h1>Bar</h1>\n<p>Shut</p>\n<p>Daily</p>\n").encode()
    file.write_bytes(saved(PAGE).encode())
    text = await chat.result("read_file", path="Menú 1.HTM")
    await chat.approved("write_file", path="Menú 1.HTM", content=text + "End\n")
    assert file.read_bytes() == saved(PAGE + "End\n").encode()


async def test_a_long_file_is_read_in_parts_that_join_up(chat, root):
    text = "line\n" * 12_000 + "x" * 110_000 + "\nend\n"
    (root / "long.txt").write_text(text)
    read, onward = "", {}
    while onward is not None:
        page, _, note = (await chat.result("read_file", path="long.txt", **onward)).partition("\n[The file")
        read += page
        pairs = [pair.split("=") for pair in note.partition("with ")[2].rstrip(".]").split(", ")]
        onward = dict(pairs) if note else None
    assert read == text
    assert (await chat.result("search_files", text="line")).count("\n") == 100


LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\x0c\n", "\n", "d", "e\n", "f\n", "g\n"]), max_size=30).map(
    "".join
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(LINES, LINES, st.sampled_from([3, 100]))
def test_the_diff_tells_the_whole_change(old, new, long):
    with patch("agui_server.tools.workspace.diff._MOST_LINES_TO_MATCH", long):
        revision = Revision(PurePath("f"), old.encode(), new)
    assert revision.data() == new.encode()
    lines, shift = [line + "\n" for line in old.split("\n")], 0
    lines[-1] = lines[-1][:-1]
    for hunk in revision.diff().split("@@ -")[1:]:
        head, _, body = hunk.partition("\n")
        rows = [row.replace("$\n", "") for row in rows_of(body)]
        before, after = ([row[1:] for row in rows if row[0] != other] for other in "+-")
        at = int(head.split(",")[0]) - bool(before) + shift
        assert lines[at : at + len(before)] == before
        lines[at : at + len(before)] = after
        shift += len(after) - len(before)
    assert "".join(lines) == new


def rows_of(body):
    return [row + "\n" for row in body.replace("\n\\ No newline at end of file", "$").split("\n")[:-1]]


def test_scattered_changes_in_a_long_file_show_only_themselves():
    old = "".join(f"row {n}\n" for n in range(30_000))
    diff = Revision(PurePath("f"), old.encode(), old.replace("000\n", "000!\nmore\n")).diff()
    assert diff.count("\n-row") == diff.count("\n+row") == diff.count("\n+more") == 29


async def test_a_read_only_workspace_has_no_writing_tools(start, root):
    chat = await start(Workspace(root, read_only=True))
    assert "no tool named" in await chat.result("write_file", path="a", content="b")


async def test_a_missing_root_stops_start_up(start, root):
    with pytest.raises(ConfigError, match="typo is not a folder"):
        await start(Workspace(root / "typo"))
