"""The states that a call passes through, and what the model is told of its end."""

from typing import get_args

from agui_server.core.base.call_records import CallState, FinalState
from agui_server.core.calls.results import (
    MAY_HAVE_RUN,
    STOPPED,
    Result,
    carried_out,
    for_model,
    result_of,
    without_running,
)
from agui_server.core.calls.states import NEXT_STATES
from tests.core.tables import a_call, an_interrupt, table

CUT_OFF = "The server stopped while this call was running, and it was not run again."


@table(
    ("state", "sources"),
    {
        "only its tool's questions, or its refusal of their answers, propose a call anew": (
            "proposed",
            "awaiting started",
        ),
        "only a review makes it ready": ("ready", "proposed awaiting unknown"),
        "only a ready call starts": ("started", "ready"),
        "only a ready call starts tasks": ("supervising", "ready"),
        "a call asks before it runs, or comes back with questions": ("awaiting", "proposed awaiting started"),
        "only a new call goes to the front end": ("delegated", "proposed"),
        "a call is in doubt after it started, or after a restore": (
            "unknown",
            "proposed awaiting ready started unknown",
        ),
        "only a call that never ran is denied": ("denied", "proposed awaiting"),
        "only a call that asked is declined": ("declined", "awaiting"),
        "only a call that waits for a person or a claim expires": ("expired", "awaiting ready"),
        "a tool that started is never called cancelled": (
            "cancelled",
            "proposed awaiting ready delegated supervising",
        ),
        "success needs a result, an answer or a late report": (
            "succeeded",
            "awaiting ready started unknown delegated supervising",
        ),
        "a call can fail at any wait": (
            "failed",
            "proposed awaiting ready started unknown delegated supervising",
        ),
    },
)
def test_the_ways_into_each_state(state, sources):
    assert {source for source, following in NEXT_STATES.items() if state in following} == set(sources.split())


def test_every_state_but_the_final_ones_leads_on():
    assert set(NEXT_STATES) == set(get_args(CallState)) - set(get_args(FinalState))


@table(
    ("interrupt", "result"),
    {
        "open": (an_interrupt("open"), None),
        "approved": (an_interrupt("approved", answer={"approved": True}), None),
        "answered": (an_interrupt("answered", answer={"answer": "Blue"}), Result("succeeded", "Blue")),
        "declined": (
            an_interrupt("declined", answer={"reason": ""}),
            Result("declined", "Not run: a person declined this call."),
        ),
        "declined with a reason": (
            an_interrupt("declined", answer={"reason": "Too much"}),
            Result(
                "declined",
                "Not run: a person declined this call. Their reason: Too much",
                why="Reason: Too much",
            ),
        ),
        "an abandoned question": (
            an_interrupt("cancelled", kind="question"),
            Result("cancelled", "No answer: the question was abandoned.", why="It was left unanswered."),
        ),
        "an abandoned approval": (
            an_interrupt("cancelled"),
            Result(
                "cancelled",
                "Not run: the approval request was abandoned (cancelled), not decided.",
                why="It was called off before anyone approved. It did not run.",
            ),
        ),
        "expired": (
            an_interrupt("expired"),
            Result("expired", "Not run: the request expired before anyone decided."),
        ),
    },
)
def test_how_an_interrupt_ends_its_call(interrupt, result):
    assert result_of(interrupt) == result


@table(
    ("call", "result"),
    {
        "it never started": (a_call("awaiting"), STOPPED),
        "it was cut off, and changes nothing": (a_call("unknown", effect="none"), Result("failed", CUT_OFF)),
        "it was cut off, and may have changed something": (
            a_call("unknown", effect="maybe"),
            Result(
                "failed",
                f"{CUT_OFF} {MAY_HAVE_RUN} Why it was not repeated: the run was stopped.",
                effect="maybe",
            ),
        ),
    },
)
def test_the_model_hears_not_run_only_of_a_call_that_never_started(call, result):
    assert without_running(call, STOPPED) == result


@table(
    ("effect", "text"),
    {
        "for certain": ("done", 'pay with {"cents":5} was carried out, and is not undone.'),
        "perhaps": ("maybe", 'pay with {"cents":5} may have been carried out, and is not undone.'),
    },
)
def test_a_model_that_missed_a_result_hears_of_the_effect(effect, text):
    assert carried_out(a_call(effect=effect)) == text


def test_long_arguments_are_shortened_in_that_note():
    assert len(carried_out(a_call(args={"text": "x" * 10_000}))) < 1200


@table(
    ("edited", "text"),
    {
        "as proposed": (False, "Paid"),
        "edited": (True, '[A person edited the arguments of this call to {"cents":5}]\nPaid'),
    },
)
def test_the_model_hears_the_real_result_and_of_any_edit(edited, text):
    assert for_model(a_call(edited=edited), Result("succeeded", "Paid", shown="[private]")) == text
