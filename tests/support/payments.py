"""Judges "one action, once" from a record that is kept outside the server. It knows only what clients are told.

A record is a list of what one user, their clients and their bank saw, in the order in which it happened:

    ("proposed", call)                       a middleware was asked about the call
    ("approved", thread, interrupt, answer)  the user is about to approve an open interrupt, as it was shown
    ("withdrawn", thread)                    the server has acknowledged the withdrawal of the thread's permission
    ("paid", call, thread, args)             the bank has paid
    ("doubt", call)                          the tool raised, or was cut off, after it had paid
    ("shown", thread, messages)              the current branch of a thread at rest
    ("branch", thread, messages)             any branch; all are noted before a restore, and at the end
    ("restored", calls)                      a backup was restored, and its threads hold these calls
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import inf

from agui_server import Allow, Middleware

MOST_NAMED = 10


class Witness(Middleware):
    """Reports each call as it is proposed. A client would hear of it only some time later."""

    def __init__(self, report):
        self._report = report

    async def review(self, call, ctx):
        self._report(call)
        return Allow()


def calls_in(messages):
    """Each call's id, with the place of the message that asks for it."""
    return {call["id"]: at for at, message in enumerate(messages) for call in message.get("toolCalls", ())}


def results_in(messages):
    """The metadata of each call's result."""
    return {each["toolCallId"]: each.get("metadata", {}) for each in messages if each["role"] == "tool"}


@dataclass
class Approval:
    at: int
    interrupt: dict
    args: dict
    used: bool = False

    @property
    def named(self):
        return {each["callId"]: each for each in self.interrupt["metadata"].get("repeats", ())}


@dataclass
class Payment:
    at: int
    call: str
    thread: str
    args: dict | None
    """None once a restore may have made the server forget the edit that set them."""
    approval: Approval | None


class Judge:
    """`faults` has a sentence for each broken promise. `counts` says which cases the record held."""

    def __init__(self, record):
        self.faults, self.counts = [], Counter()
        self._payments = []
        """Those that the server can know of. A restore makes it forget the calls that the backup does not hold."""
        self._proposed, self._doubts, self._restored, self._edited = {}, set(), set(), set()
        self._permissions = defaultdict(list)
        """When each of a thread's permissions began and ended."""
        self._record = record
        self._begin_life(0)
        for self._now, (kind, *entry) in enumerate(record):
            getattr(self, f"_on_{kind}")(*entry)

    def _begin_life(self, start):
        """Read ahead, up to the next restore, for where each call stands in the history."""
        self._approvals, self._seen_in_doubt = defaultdict(list), {}
        self._branches, self._uncertain = [], set()
        for kind, *entry in self._record[start:]:
            if kind == "restored":
                break
            if kind == "branch":
                self._branches.append(calls_in(entry[1]))
                self._uncertain |= {call for call, of in results_in(entry[1]).items() if of.get("uncertain")}

    def _require(self, holds, call, fault):
        if not holds:
            self.faults.append(f"{call} {fault}")

    def _on_proposed(self, call):
        self._proposed.setdefault(call, self._now)

    def _on_approved(self, thread, interrupt, answer):
        given = self._approvals[interrupt["toolCallId"]]
        if all(each.interrupt["id"] != interrupt["id"] for each in given):
            args = answer.get("editedArgs", interrupt["metadata"]["args"])
            given.append(Approval(self._now, interrupt, args))
            if "editedArgs" in answer:
                self._edited.add(interrupt["toolCallId"])
            if answer.get("remember") and interrupt["metadata"]["canRemember"]:
                self._permissions[thread].append((self._now, inf))

    def _on_withdrawn(self, thread):
        self._permissions[thread] = [(start, min(end, self._now)) for start, end in self._permissions[thread]]

    def _on_doubt(self, call):
        self._doubts.add(call)

    def _on_restored(self, calls):
        self._restored = set(calls)
        self._payments = [each for each in self._payments if each.call in self._restored]
        for each in self._payments:
            if each.call in self._edited:
                each.args = None
        self._begin_life(self._now + 1)

    def _on_branch(self, thread, messages):
        """No result may hide a payment, or a doubt about one."""
        results = results_in(messages)
        for call in {each.call for each in self._payments} & results.keys():
            doubted, status = results[call].get("uncertain"), results[call].get("status")
            self._require(doubted or call not in self._doubts, call, "is in doubt, and its result hides that")
            self._require(doubted or status == "succeeded", call, f"paid, and is shown as {status}")

    def _on_shown(self, thread, messages):
        """Each payment is on the current branch, or in one of that branch's notices."""
        self._on_branch(thread, messages)
        for call, result in results_in(messages).items():
            if result.get("uncertain"):
                self._seen_in_doubt.setdefault(call, self._now)
        lists = [each["content"].get("effects", ()) for each in messages if each["role"] == "activity"]
        if all(len(each) < MOST_NAMED for each in lists):
            in_sight = {*calls_in(messages), *(effect["callId"] for each in lists for effect in each)}
            for each in self._payments:
                self._require(each.thread != thread or each.call in in_sight, each.call, "is out of sight")

    def _on_paid(self, call, thread, args):
        approvals = self._approvals[call]
        payment = Payment(self._now, call, thread, args, approvals[-1] if approvals else None)
        again = any(each.call == call for each in self._payments)
        if call in self._restored:
            self.counts["payments decided anew after a restore"] += 1
            told = any("restore" in each.interrupt["message"] for each in approvals)
            self._require(told, call, "is from before a restore, and nobody was told of that")
        if approval := payment.approval:
            self.counts["payments approved"] += 1
            self._require(not approval.used, call, "paid twice on one approval")
            self._require(approval.args == args, call, f"paid {args}, and {approval.args} was approved")
            warned = approval.interrupt["metadata"]["kind"] == "unknown_outcome" or call in self._restored
            self._require(warned or not again, call, "paid again, and its approver was not warned")
            approval.used = True
        else:
            self.counts["payments under a permission"] += 1
            allowed = any(end > self._proposed[call] for _, end in self._permissions[thread])
            self._require(allowed and not again, call, "paid with no approval and no permission")
        for earlier in self._payments:
            if earlier.call != call and (kind := self._kind_of_repeat(earlier, payment)):
                self._judge_repeat(earlier, payment, kind)
        self._doubts.discard(call)
        self._payments.append(payment)

    def _kind_of_repeat(self, earlier, payment):
        if earlier.thread == payment.thread:
            both = [each for each in self._branches if earlier.call in each and payment.call in each]
            if not both:
                return "left"
            # The calls of one answer run side by side, so none of them is a second try at another.
            follows = both[0][earlier.call] < both[0][payment.call]
            if follows and earlier.call in self._doubts | self._uncertain:
                return "in doubt"
        if earlier.args != payment.args:
            return None
        known = self._seen_in_doubt.get(earlier.call, inf) < self._proposed[payment.call]
        return "in doubt" if known else "equal"

    def _judge_repeat(self, earlier, payment, kind):
        call, approval = payment.call, payment.approval
        what = f"{earlier.call} ({kind}, {earlier.args})"
        # Two calls that were let through together may reach the bank in either order.
        overlap = (approval.at if approval else self._proposed[call]) < earlier.at
        if overlap and (call in earlier.approval.named if earlier.approval else approval):
            return
        if approval is None:
            self._require(kind == "equal", call, f"paid unasked, though it may repeat {what}")
            return
        self.counts[f"repeats: {kind}"] += 1
        named = approval.named
        if earlier.call in named:
            self._require(earlier.args in (None, named[earlier.call]["args"]), call, f"misquoted {what}")
        else:
            # A full list may leave calls out, but never all of the equal ones.
            equal = any(each["args"] == earlier.args for each in named.values())
            full = len(named) == MOST_NAMED and (equal or earlier.args != payment.args)
            self._require(full, call, f"was approved, and did not name {what}")
        self._require(
            "repeat" in approval.interrupt["message"], call, f"had no word of {what} in its message"
        )
