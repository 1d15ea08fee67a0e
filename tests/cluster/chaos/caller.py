"""A program that pays by a direct call: run by the server, asked for over MCP, or claimed and run by itself."""

import asyncio

from tests.cluster.chaos.flow import FLOW_SECONDS, Flow

WAYS = ["the server", "MCP", "the caller"]
OPEN = ("proposed", "awaiting", "ready", "started", "unknown")


class Caller(Flow):
    def __init__(self, name, random, gateways, folder, way):
        super().__init__(name, random, gateways, folder)
        self.way, self.args = way, {"order": name, "cents": self.cents}
        self.id = self.ended = None

    async def run(self):
        self.counts[f"direct calls: {self.way}"] += 1
        async with asyncio.timeout(FLOW_SECONDS):
            (self.id,) = set(await asyncio.gather(*(self._propose() for _ in range(3))))
            await self._decide({"id": (await self._once(lambda call: "interruptId" in call))["interruptId"]})
            while (
                call := await self._once(
                    lambda call: call["status"] not in ("proposed", "awaiting", "started")
                )
            )["status"] in OPEN:
                if call["status"] == "ready":
                    await asyncio.gather(*(self._claim_and_run(f"hand-{n}") for n in range(3)))
                elif "interruptId" in call:
                    self.counts["outcomes unknown"] += 1
                    await self._answer({"id": call["interruptId"]}, {"approved": False})
            self.ended = call
            assert await self._propose() == self.id, "asking again made a new call"

    async def _propose(self):
        if self.way != "MCP":
            body = {"tool": "pay" if self.way == "the server" else "pay_by_hand", "args": self.args}
            sent = await self.request(
                "POST", "/agents/ops/calls", json=body, headers={"Idempotency-Key": self.name}
            )
            return sent.raise_for_status().json()["id"]
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "pay", "arguments": self.args},
        }
        headers = {"Accept": "application/json, text/event-stream"}
        while True:
            result = (await self.request("POST", "/agents/ops/mcp", json=message, headers=headers)).json()[
                "result"
            ]
            if not result["isError"]:
                return result["_meta"]["agui-server/call"]["id"]
            assert "The same request again is safe" in result["content"][0]["text"], result
            await asyncio.sleep(0.3)

    async def _once(self, holds):
        while not holds(call := (await self.request("GET", f"/calls/{self.id}")).raise_for_status().json()):
            await asyncio.sleep(0.3)
        return call

    async def _answer(self, interrupt, answer):
        await asyncio.sleep(self.random.random() / 50)
        return await self.request("POST", f"/interrupts/{interrupt['id']}", json=answer)

    async def _claim_and_run(self, claimant):
        """Some claimants die before they report."""
        where, dies = f"/calls/{self.id}", self.random.random() < 0.3
        body, headers = {"seconds": 2 if dies else 120}, {"Idempotency-Key": claimant}
        claim = await self.request("POST", f"{where}/claim", json=body, headers=headers)
        if claim.status_code == 409:
            return
        self.note("paid", self.id, self.id, claim.raise_for_status().json()["args"])
        if not dies:
            (await self.request("POST", f"{where}/result", json={"result": "Paid"})).raise_for_status()

    def faults(self, record):
        """A sentence for each broken promise. `record` holds this flow's entries, in the order in which they came."""
        paid = [entry[3] for entry in record if entry[0] == "paid"]
        order = [entry[0] for entry in record if entry[0] in ("answering", "paid")]
        approved, succeeded = self.decision["approved"], self.ended["status"] == "succeeded"
        checks = {
            "the call ran twice": len(paid) <= 1,
            "the call ran before it was answered": order[0] == "answering",
            "the call ran although it was declined": approved or not paid,
            "the call ran with other arguments": all(
                each == self.decision.get("editedArgs", self.args) for each in paid
            ),
            "the call is shown as done and did not run": bool(paid) or not succeeded,
            "the call ran and is shown as not run": not paid or succeeded or self.ended["uncertain"],
            "an approval was lost": not approved or succeeded or self.counts["outcomes unknown"],
        }
        return [fault for fault, holds in checks.items() if not holds]
