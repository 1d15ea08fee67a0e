"""Runs approval flows over a cluster while it kills and freezes processes and restarts and restores the database."""

import argparse
import asyncio
import random
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from tests.cluster.chaos.storm import Storm
from tests.support import server
from tests.support.postgres import Postgres

parser = argparse.ArgumentParser("just chaos", description=__doc__)
parser.add_argument("--flows", type=int, default=1000)
parser.add_argument("--faults", type=int, help="one for every 15 flows, unless given")
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
args = parser.parse_args()

# A busy machine that is slow to start a process should not end a long run.
server.PATIENCE = 300

folder = Path(mkdtemp(prefix="agui-chaos-"))
tell = partial(print, file=sys.stdout, flush=True)
tell(
    f"{args.flows} flows with seed {args.seed}. The record of effects and the processes' logs go to {folder}."
)
with Postgres(durable=True) as postgres, (folder / "log").open("w") as log, redirect_stdout(log):
    storm = Storm(postgres, postgres.url(), folder, args.seed, tell)
    asyncio.run(storm.run(args.flows, args.faults))
    print(postgres.log)
for name, count in sorted(storm.counts.items()):
    tell(f"  {name:<40} {count:>6}")
tell("\n".join(storm.problems) or "Every promise held.")
sys.exit(bool(storm.problems))
