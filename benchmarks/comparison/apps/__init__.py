"""One app for each contender: an agent with one tool that needs approval, at /agents/agent.

A peer runs in an environment of its own, which NAME.txt pins: see tests/support/environments.py.
Keep uvicorn, uvloop and httptools at the versions in requirements-dev.txt.

The peers get a long timeout for the model: the default of 5 s to connect would fail runs on a saturated core.
"""
