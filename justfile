# The recipes use .venv, which `just install` or the README's test command makes.
export PATH := justfile_directory() / ".venv/bin" + ":" + env("PATH")

set positional-arguments

# List the recipes.
default:
    @just --list --unsorted

# Make .venv, with the locked development versions.
install:
    python3 -m venv .venv
    .venv/bin/python -m pip install -r requirements-dev.txt -e .

# Serve the example bank assistant.
demo *args:
    agui-server demo "$@"

# Run compose.yaml's gateway and two workers as plain processes, on a throwaway PostgreSQL.
cluster *args:
    python -m deploy.local "$@"

# Run 1,000 approval flows over a cluster while its processes are killed and frozen. Takes --flows and --seed.
chaos *args:
    python -m tests.cluster.chaos "$@"

# Run the tests on every core, or the ones named.
test *args:
    pytest {{ if args == "" { "-n auto" } else { "" } }} "$@"

# Run the subset of the tests that is meant for everyday work.
quick *args:
    pytest --quick -n auto "$@"

# Run that subset on the newest Python that conda-forge has. Needs micromamba.
quick-newest *args:
    micromamba create --quiet --yes --prefix "$PWD/.venv/newest" --override-channels --channel conda-forge python
    uv pip install --quiet --python .venv/newest/bin/python -r requirements-dev.txt -e .
    .venv/newest/bin/python -m pytest --quick -n auto "$@"

# Run the benchmarks, or the ones named. With --quick they are small, and only show that they work.
bench *args:
    python -m benchmarks "$@"

# Check style, types, the direction of imports, and that every imported package is declared.
lint:
    ruff check
    ruff format --check
    mypy
    lint-imports
    deptry agui_server clients/python
    deptry tests benchmarks deploy docs schemas --ignore DEP002,DEP004
    npm --prefix clients/web run --silent lint
    just _examples lint

# Format the code, and fix what the linter can.
format:
    ruff check --fix-only
    ruff format
    npm --prefix clients/web run --silent format
    just _examples format

_examples script:
    for example in clients/copilotkit clients/assistant-ui; do \
        test -f "$example/node_modules/.package-lock.json" || npm --prefix "$example" ci --include=dev --no-audit --no-fund; \
        npm --prefix "$example" run --silent "$1" || exit; \
    done

# Build the chat element again after a change to clients/web.
web:
    npm --prefix clients/web run --silent build

# Take the pictures in docs/images again, from the demo.
screenshots: web
    python -m docs.images.screenshots

# Write schemas/ and the SQLite script again from the code.
schemas:
    python schemas/generate.py

# Lock the development versions after a change to pyproject.toml. `just lock --upgrade` moves them on.
lock *args:
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras --group dev \
        --no-annotate --custom-compile-command "just lock" --output-file requirements-dev.txt "$@"

# Approve and decline a real model's call: a small local one, which the first run fetches, or each --model=NAME.
live *args:
    pytest -m live tests/live "$@"

# Record this version's database format for tests/upgrade.
record-format:
    python -m tests.upgrade.record
