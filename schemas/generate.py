"""Writes the files in this folder from the code. Run it with `just schemas`."""

import json
from pathlib import Path

from agui_server import config
from agui_server.api.app import openapi_document
from agui_server.api.ws import frames
from agui_server.core.base.activities import Activity
from agui_server.core.base.text import Json
from agui_server.core.calls.interrupts import PAYLOADS

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def documents() -> dict[str, Json]:
    shapes = {f"answer.{kind}": model for kind, model in PAYLOADS.items()} | {
        f"activity.{model.activity_type}": model for model in Activity.__subclasses__()
    }
    return {
        "openapi.json": openapi_document(),
        "websocket.schema.json": DIALECT | frames.json_schema(),
        "agents.schema.json": config.json_schema(),
        **{f"{name}.schema.json": DIALECT | model.model_json_schema() for name, model in shapes.items()},
    }


if __name__ == "__main__":
    for name, document in documents().items():
        Path(__file__).with_name(name).write_text(json.dumps(document, indent=2) + "\n")
