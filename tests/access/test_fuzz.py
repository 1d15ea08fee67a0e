"""Schemathesis over every operation of the OpenAPI document. FUZZ_EXAMPLES=200 makes a deeper search."""

import asyncio
import os
from contextlib import suppress
from unittest import SkipTest

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings, strategies
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from agui_server import Limits
from tests.access.belongings import furnish
from tests.access.office import bearer, key_of

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))


@pytest.mark.timeout(60 * EXAMPLES)
async def test_no_request_gets_a_5xx_or_an_answer_outside_the_document(office):
    ids = await furnish(office, limits=Limits(runs_per_minute=10**6, agent_runs_per_minute=10**6))
    document = (await office.olga.get("/openapi.json")).json()
    operations = [found.ok() for found in schemathesis.openapi.from_dict(document).get_all_operations()]
    statuses = {}

    def fuzz(operation, mode, session):
        # A feed of a thread that exists would never end.
        real = {} if operation.path.endswith("/events") else ids | {"agent": "agent", "agent_id": "agent"}

        @seed(5)
        @settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), strategies.integers(0, 3))
        def one(case, made_up):
            given = case.path_parameters or {}
            if made_up != 3 or not real:
                case.path_parameters = {name: real.get(name, f"no-{made_up}") for name in given}
            answer = case.call(
                base_url=office.serve.url, session=session, headers=bearer(key_of("olga")), timeout=60
            )
            statuses.setdefault(operation.label, set()).add(answer.status_code)
            case.validate_response(answer, checks=CHECKS)

        # An operation without input has no invalid input.
        with suppress(Unsatisfiable, *([SkipTest] if mode is GenerationMode.NEGATIVE else [])):
            one()

    def fuzz_all():
        with requests.Session() as session:
            session.trust_env = False
            for operation in sorted(
                operations, key=lambda each: ("DELETE" in each.label, "GET" not in each.label)
            ):
                for mode in GenerationMode:
                    fuzz(operation, mode, session)

    await asyncio.to_thread(fuzz_all)
    assert len(statuses) == sum(map(len, document["paths"].values()))
    assert sum(min(found) < 300 for found in statuses.values()) > len(statuses) * 0.6
