"""The benchmarks' runner and harness."""

import subprocess
import sys
from types import SimpleNamespace

from benchmarks.comparison import report
from benchmarks.comparison.contenders import CONTENDERS, DIALECTS
from tests.support.process import ROOT


def bench(*args):
    return subprocess.run(
        [sys.executable, "-m", "benchmarks", *args], cwd=ROOT, capture_output=True, text=True
    )


def test_a_quick_benchmark_reports_its_figures():
    done = bench("--quick", "peers")
    assert (done.returncode, done.stderr) == (0, "")
    for figure in ("Idle memory", "CPU a token", "CPU an approval round trip", "CPU a 20-token run"):
        assert figure in done.stdout


def test_the_dialects_benchmark_compares_each_dialect_with_chat_completions():
    done = bench("--quick", "dialects")
    assert (done.returncode, done.stderr) == (0, "")
    for dialect in ("Responses", "Anthropic", "Gemini"):
        assert f"{dialect}: CPU a token, against chat completions" in done.stdout
        assert f"{dialect}: memory above chat completions" in done.stdout


def test_each_dialect_is_held_to_the_best_peer_and_a_missing_figure_is_a_miss():
    def entry(contender):
        cost = {"Pydantic AI": 100, DIALECTS["Gemini"].name: 26}.get(contender.name)
        cost = cost or (200 if contender.kind == "peer" else 25)
        return SimpleNamespace(
            contender=contender, value=lambda key: 8000 / cost**2 if key == "streams" else cost
        )

    verdicts = report.verdicts([entry(each) for each in CONTENDERS if not each.postgres])
    assert [verdict.target.title for verdict in verdicts if not verdict.met] == [
        "CPU a token, Gemini",
        "CPU a 20-token run, on PostgreSQL, its own included",
    ]


def test_an_unknown_name_is_refused_with_the_known_ones():
    done = bench("pears")
    assert done.returncode == 2
    assert "peers" in done.stderr
