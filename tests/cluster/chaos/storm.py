"""Two gateways and three workers under approval flows, while processes are killed and frozen.

At the end, a backup is restored under some more customers.
"""

import asyncio
import signal
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from itertools import cycle
from random import Random

from tests.cluster import bank
from tests.cluster.chaos import judge
from tests.cluster.chaos.bank import TAKEOVER_SECONDS
from tests.cluster.chaos.caller import WAYS, Caller
from tests.cluster.chaos.customer import MOVES, Customer
from tests.cluster.chaos.flow import FLOW_SECONDS
from tests.cluster.chaos.remote import RemoteCustomer, remote_app
from tests.cluster.processes import GatewayProcess, WorkerProcess
from tests.restores.scene import postgres_program
from tests.support.databases import sql
from tests.support.payments import Judge
from tests.support.server import Api, running

TARGET = "tests.cluster.chaos.bank:server"
STAGES = ["open", "running", "allowed"]
"""How far a customer's payment has come when the backup is made."""
FLOWS_A_FAULT = 15
FLOWS_AT_ONCE = 45


class Storm:
    """The seed fixes the flows and the faults. How they interleave is up to the machine."""

    def __init__(self, postgres, database, folder, seed, tell=lambda line: None):
        self.postgres, self.database, self.folder, self.seed, self.tell = (
            postgres,
            database,
            folder,
            seed,
            tell,
        )
        self.random = Random(seed)
        self.counts = Counter()
        self.problems = []
        self._finished = []
        self._restored = []
        self._callers = []
        self._room = asyncio.Semaphore(FLOWS_AT_ONCE)

    async def run(self, flows, faults=None):
        async with running(remote_app(self.folder)) as remote:
            await self._run(flows, faults, remote)

    async def _run(self, flows, faults, remote):
        options = {"database": self.database, "env": {"BANK": str(self.folder), "REMOTE": remote}}
        self.gateways = [GatewayProcess(TARGET, **options) for _ in range(2)]
        self.workers = [WorkerProcess(TARGET, **options) for _ in range(3)]
        async with AsyncExitStack() as stack:
            for process in self.gateways + self.workers:
                stack.push_async_callback(process.close)
            await asyncio.gather(*(process.start() for process in self.gateways + self.workers))
            self._clients = [await stack.enter_async_context(Api(each.url)) for each in self.gateways]
            try:
                await self._rage(flows, faults or flows // FLOWS_A_FAULT)
                # A thread's epoch rises once for each run, and once more whenever one changes hands.
                moved = "SELECT (SELECT sum(epoch) FROM threads) - (SELECT count(*) FROM runs)"
                self.counts["runs that changed hands"] = int((await sql(self.database, moved))[0][0])
                await self._restore(customers=len(STAGES) * min(2 + flows // 100, 10))
            except Exception as error:
                self.problems.append(f"The storm broke off, and only settled flows are judged: {error!r}")
        self._judge()

    def _judge(self):
        record = defaultdict(list)
        for name, *entry in bank.noted(self.folder):
            record[name].append(entry)
            self.counts["payments made"] += entry[0] == "paid"
        for flow in self._finished:
            self.counts["flows settled"] += 1
            self.problems += [f"{flow.name}: {fault}" for fault in judge.faults(flow, record[flow.name])]
        for caller in self._callers:
            self.problems += [f"{caller.name}: {fault}" for fault in caller.faults(record[caller.name])]
            self.counts += caller.counts
        for flow in self._finished + self._restored:
            verdict = Judge(judge.with_decision(flow, record[flow.name]))
            self.counts += flow.counts + verdict.counts
            self.problems += [f"{flow.name}: {fault}" for fault in verdict.faults]

    async def _rage(self, flows, faults):
        deck = [
            self.kill_a_worker,
            self.freeze_a_worker,
            self.stop_a_worker,
            self.kill_a_gateway,
            self.freeze_a_gateway,
            self.restart_the_database,
            self.crash_the_database,
        ]
        rounds = max(faults, len(deck))
        async with asyncio.TaskGroup() as group:
            for number in range(rounds):
                if number % len(deck) == 0:
                    self.random.shuffle(deck)
                # Staggered, so that the fault finds them at every stage.
                for flow in range(number, flows, rounds):
                    await self._room.acquire()
                    group.create_task(self._flow(flow))
                    if flow % 2 == 0:
                        group.create_task(self._direct_call(flow // 2))
                    else:
                        group.create_task(self._remote_flow(flow // 2))
                    await asyncio.sleep(self.random.random() * 0.3)
                fault = deck[number % len(deck)]
                name = fault.__name__.replace("_", " ")
                self.tell(f"{len(self._finished):>5} flows settled; {name}")
                self.counts[f"faults: {name}"] += 1
                await fault()

    def _customer(self, name, moves=()):
        return Customer(name, Random(f"{self.seed}/{name}"), self._clients, self.folder, moves)

    async def _flow(self, number):
        """Every other customer goes on with two moves. The first moves take turns, so a short storm has them all."""
        name, first = f"flow-{number}", MOVES[number // 2 % len(MOVES)]
        flow = self._customer(name, [first, self.random.choice(MOVES)] if number % 2 else [])
        try:
            await flow.run()
        except Exception as error:
            self.problems.append(f"{name} did not settle: {error!r}; its last events: {flow.events[-2:]}")
        else:
            self._finished.append(flow)
        finally:
            self._room.release()

    async def _remote_flow(self, number):
        name = f"remote-{number}"
        customer = RemoteCustomer(name, Random(f"{self.seed}/{name}"), self._clients, self.folder)
        try:
            await customer.run()
        except Exception as error:
            self.problems.append(f"{name} did not settle: {error!r}; its last events: {customer.events[-2:]}")
        else:
            self._callers.append(customer)

    async def _direct_call(self, number):
        name = f"direct-{number}"
        caller = Caller(
            name, Random(f"{self.seed}/{name}"), self._clients, self.folder, WAYS[number % len(WAYS)]
        )
        try:
            await caller.run()
        except Exception as error:
            self.problems.append(f"{name} did not settle: {error!r}")
        else:
            self._callers.append(caller)

    async def _restore(self, customers):
        """Back up while payments are under way, let them end, and put the backup in the database's place."""
        self.tell(f"{len(self._finished):>5} flows settled; restore a backup")
        some = [self._customer(f"restored-{number}") for number in range(customers)]
        dump = self.folder / "backup"
        async with asyncio.timeout(FLOW_SECONDS):
            await asyncio.gather(*(each.before_backup(stage) for each, stage in zip(some, cycle(STAGES))))
            await postgres_program("pg_dump", "--format=custom", "--file", dump, self.database)
            await asyncio.gather(*(each.after_backup() for each in some))
            await asyncio.gather(*(process.kill() for process in self.gateways + self.workers))
            await postgres_program("pg_restore", "--clean", "-1", "--dbname", self.database, dump)
            await asyncio.gather(self.gateways[0].start(), self.workers[0].start())
            del self._clients[1:]
            await asyncio.gather(*(each.after_restore() for each in some))
        self._restored = some
        self.counts["customers restored"] = customers

    async def kill_a_worker(self):
        await (await self._busy_worker()).restart()

    async def kill_a_gateway(self):
        await self.random.choice(self.gateways).restart()

    async def stop_a_worker(self):
        worker = await self._busy_worker()
        worker.signal(signal.SIGTERM)
        if status := await worker.ended():
            self.problems.append(f"A worker left with status {status} on SIGTERM.")
        await worker.start()

    async def freeze_a_worker(self):
        await self._freeze(await self._busy_worker(), TAKEOVER_SECONDS + self.random.uniform(1, 4))

    async def freeze_a_gateway(self):
        await self._freeze(self.random.choice(self.gateways), self.random.uniform(1, 7))

    async def restart_the_database(self, crash=False):
        await asyncio.to_thread(self.postgres.stop, crash=crash)
        await asyncio.sleep(self.random.uniform(0, 4))
        await asyncio.to_thread(self.postgres.start)

    async def crash_the_database(self):
        await self.restart_the_database(crash=True)

    async def _busy_worker(self):
        """One that has just entered a tool or the model, if any does within a few seconds."""
        where, delay = self.random.choice(["tool", "model"]), self.random.random() * 0.3
        marks = {self.folder / f"in-{where}-{worker.child.pid}": worker for worker in self.workers}
        for mark in marks:
            mark.unlink(missing_ok=True)
        for _ in range(150):
            await asyncio.sleep(0.02)
            if busy := [worker for mark, worker in marks.items() if mark.exists()]:
                await asyncio.sleep(delay)
                return busy[0]
        return self.workers[0]

    async def _freeze(self, process, seconds):
        process.signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        process.signal(signal.SIGCONT)
