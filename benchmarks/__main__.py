"""Runs the benchmarks that are named, or all of them but the soak."""

import argparse
import asyncio
import importlib
import os
import pkgutil
import platform
import resource
import sys
from dataclasses import replace

import benchmarks


def main() -> int:
    modules = pkgutil.iter_modules(benchmarks.__path__)
    known = [module.name for module in modules if not (module.ispkg or module.name.startswith("_"))]
    parser = argparse.ArgumentParser("just bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument(
        "--quick", action="store_true", help="small sizes, which only show that a benchmark works"
    )
    args = parser.parse_args()
    names = args.names or [name for name in known if name != "soak"]
    if unknown := set(names) - set(known):
        parser.error(f"there is no benchmark {min(unknown)!r}. Choose from: {', '.join(known)}.")
    # Thousands of streams need as many descriptors, here and in the children.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 20_000), most))
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    within = [asyncio.run(report(name, args.quick)) for name in names]
    return 0 if all(within) else 1


async def report(name: str, quick: bool) -> bool:
    """False if a figure is over its limit. A quick run is too small to be held to one."""
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {(module.__doc__ or '').splitlines()[0]}")
    within = True
    async for figure in module.measure(quick):
        if quick:
            figure = replace(figure, limit=None)
        print(f"  {figure}", flush=True)
        within &= figure.within_limit
    return within


if __name__ == "__main__":
    sys.exit(main())
