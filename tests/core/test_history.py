"""A stored tree is written as its branches, and a message as its id: `u…` user, `a…` assistant, `x…` external.

An apostrophe changes a user message's text and keeps its id. `s…` is a user message that a script sent.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server.core.base.records import ROOT
from agui_server.core.runs.history import History, text_digest
from agui_server.core.runs.tree import Link, Tree

ROLES = {"u": "user", "s": "user", "a": "assistant", "t": "tool", "x": "external", "r": "reasoning"}


def message(name):
    return {"id": name.rstrip("'"), "role": ROLES[name[0]], "content": name}


def messages(names):
    return [message(name) for name in names.split()]


class Stored:
    """The last branch is the current one."""

    def __init__(self, branches, held="", discarded=""):
        self.links, self.names, keys = [], {}, {}
        for branch in branches.split("|"):
            self.leaf = ROOT
            for name in branch.split():
                if (self.leaf, name) not in keys:
                    keys[self.leaf, name] = key = len(keys) + 1
                    said = message(name)
                    link = Link(key, self.leaf, said["id"], said["role"], text_digest(said), name[0] == "u")
                    self.links.append(link)
                    self.names[key] = name
                self.leaf = keys[self.leaf, name]
        self.links += [
            Link(1000 + n, ROOT, name, "discarded", "", False) for n, name in enumerate(discarded.split())
        ]
        self.history = History(self.links, self.leaf, {m["id"]: text_digest(m) for m in messages(held)})

    def after(self, plan):
        """The current branch once the plan is carried out."""
        path = [self.names[link.key] for link in self.history.tree.path(plan.parent)]
        return " ".join([*path, *(new["content"] for new in plan.new)])

    def plan(self, request, *, paused=False, legacy=False):
        return self.history.plan(messages(request), paused=paused, legacy=legacy)


@pytest.mark.parametrize(
    ("stored", "sent", "meaning", "after", "current"),
    [
        ("", "u1", "next", "u1", True),
        ("", "u1 a1 t1 u2", "next", "u1 a1 t1 u2", True),
        ("u1 a1", "", "continue", "u1 a1", True),
        ("u1 a1", "u1 a1 u2", "next", "u1 a1 u2", True),
        ("u1 a1", "u1 a1", "next", "u1 a1", True),
        ("u1 r1 a1 x1", "u1 a1 u2", "next", "u1 r1 a1 x1 u2", True),
        ("u1 a1", "u1 a1' u2", "next", "u1 a1 u2", True),
        ("u1 a1 t1 t2 a2", "u1 a1 t2 t1 a2 u2", "next", "u1 a1 t1 t2 a2 u2", True),
        ("u1 a1 u2 a2", "u1 a1 u2", "regenerate", "u1 a1 u2", True),
        ("u1 a1 u2 a2", "u1", "regenerate", "u1", True),
        ("u1 a1 u2 a2", "u2", "regenerate", "u1 a1 u2", False),
        ("u1 a1 u2 a2", "u1' a1 u2", "regenerate", "u1 a1 u2", False),
        ("u1 a1 u2 a2", "u1 a1 u2'", "edit", "u1 a1 u2'", True),
        ("u1 a1 u2 a2", "u1' a1 u2 a2", "edit", "u1'", True),
        ("u1 a1 u2 a2", "u1' a1 u2 a2 u3", "edit", "u1' u3", True),
        ("u1 a1 x1 u2 a2", "u1 a1 u2'", "edit", "u1 a1 x1 u2'", True),
        ("u1 a1 u2 a2", "u1 a1 u3", "replace", "u1 a1 u3", False),
        ("u1 a1", "u2", "replace", "u2", False),
        ("u1 a1 s2 a2", "u1 a1 u3", "behind", "u1 a1 s2 a2 u3", False),
        ("u1 a1", "u1 u2", "behind", "u1 a1 u2", False),
        ("u1 a1 u2 a2", "u1 a1", "behind", "u1 a1 u2 a2", False),
        ("u1 a1 u2 a2", "u2 a2 u3", "behind", "u1 a1 u2 a2 u3", False),
        ("u1 a1 | u1 a2", "u1 a1 u2", "next", "u1 a1 u2", True),
        ("u1 a1 | u1' a2", "u1 a1 u2", "next", "u1 a1 u2", True),
        ("u1 a1 | u1' a2", "u1", "regenerate", "u1", True),
        ("u1 a1 | u1' a2", "u1''", "edit", "u1''", True),
        ("u1 a1 u2 a2 | u1 a3", "u1 a1 u2'", "edit", "u1 a1 u2'", True),
        ("u1 a1 u2 a2 | u1 a1 u3 a3", "u1 a1 u2'", "edit", "u1 a1 u2'", True),
        ("u1 a1 s2 a2 | u1 a3", "u1 a1 u3", "behind", "u1 a1 s2 a2 u3", False),
        ("u1 a1 s2 a2 | u1 a3", "u1 a1", "behind", "u1 a3", False),
        # A client that numbers its messages uses an id again after it has regenerated.
        ("u1 a1 u2 a2 | u1 a3", "u1 a3 u2'", "edit", "u1 a3 u2'", True),
    ],
)
def test_request_picks_its_path(stored, sent, meaning, after, current):
    tree = Stored(stored)
    plan = tree.plan(sent)
    assert (plan.meaning, tree.after(plan), plan.current) == (meaning, after, current)


@pytest.mark.parametrize(
    ("sent", "after"), [("u2", "u1 a1 u2"), ("u1 a1 u2", "u1 a1 u2"), ("u1'", "u1'"), ("u1", "u1")]
)
def test_script_appends_only_when_it_shares_no_id(sent, after):
    tree = Stored("u1 a1")
    assert tree.after(tree.plan(sent, legacy=True)) == after


@pytest.mark.parametrize(
    ("sent", "added"),
    [("", ""), ("u1", ""), ("u1 a1 u2", ""), ("u1 a1 u2 u3", "u3"), ("u1'", "u1'"), ("u1 a1 u2'", "u2'")],
)
def test_open_interrupt_keeps_the_path_and_holds_edits_as_new_messages(sent, added):
    tree = Stored("u1 a1", held="u2")
    plan = tree.plan(sent, paused=True)
    assert (plan.parent, [new["content"] for new in plan.new]) == (tree.leaf, added.split())
    assert not {new["id"] for new in plan.new} & {"u1", "u2"}
    assert plan == tree.plan(sent, paused=True)


def test_edit_of_a_message_that_a_cancel_left_in_the_inbox_is_heard():
    tree = Stored("u1 a1", held="u2")
    assert tree.after(tree.plan("u1 a1 u2'")) == "u1 a1 u2'"


def test_discarded_answer_that_a_client_sends_back_is_not_imported():
    tree = Stored("u1 a2", discarded="a1")
    assert tree.after(tree.plan("u1 a1 u2")) == "u1 a2 u2"


def test_forks_name_the_newest_leaf_of_each_alternative():
    stored = Stored("u1 a1 u2 a2 | u1 a1 u2 a3 | u1 a4")
    tree = Tree(stored.links)
    (fork,) = tree.forks(stored.leaf)
    assert [stored.names[tree.newest_leaf[option.key]] for option in fork.options] == ["a3", "a4"]
    assert [stored.names[leaf] for leaf in tree.leaves()] == ["a2", "a3", "a4"]


NAMES = st.sampled_from([f"{kind}{n}{mark}" for kind, mark in ("u ", "u'", "a ", "s ") for n in range(4)])
REQUESTS = st.lists(NAMES.map(str.strip), max_size=6, unique_by=lambda name: name[:2]).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(REQUESTS, st.booleans(), st.booleans()), max_size=6))
def test_any_series_of_requests_loses_nothing_new_and_repeats_no_id(requests):
    branches = [""]
    for sent, paused, legacy in requests:
        tree = Stored("|".join(branches))
        plan = tree.plan(sent, paused=paused, legacy=legacy)
        known = {link.id for link in tree.links}
        ids = [link.id for link in tree.history.tree.path(plan.parent)] + [new["id"] for new in plan.new]
        assert len(ids) == len(set(ids))
        assert plan.parent == tree.leaf or not paused
        if sent and (last := messages(sent)[-1])["id"] not in known:
            assert plan.new[-1] == last
        if all(new["id"] == new["content"].rstrip("'") for new in plan.new):
            branches.append(tree.after(plan))
