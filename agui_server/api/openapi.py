"""The OpenAPI document, generated from the routes' declarations."""

import inspect
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ag_ui import core as agui
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from agui_server.api.responses import Accepted, ErrorBody
from agui_server.api.routing import RouteSpec
from agui_server.core.base.text import Json

_MODE: JsonSchemaMode = "validation"
_EVENT = "event"


def document(specs: Sequence[RouteSpec]) -> Json:
    models: dict[Any, Any] = {ErrorBody: ErrorBody, Accepted: Accepted, _EVENT: agui.Event}
    for spec in specs:
        models |= {hint: hint for name in ("body", "return") if _is_model(hint := spec.hints.get(name))}
    found, definitions = TypeAdapter.json_schemas(
        [(key, _MODE, TypeAdapter(model)) for key, model in models.items()],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {key: schema for (key, _), schema in found.items()}
    paths: dict[str, Json] = {}
    for spec in specs:
        paths.setdefault(spec.path, {})[spec.method.lower()] = _operation(spec, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "agui-server", "version": version("agui-server")},
        "paths": paths,
        "security": [{"bearer": []}],
        "components": {
            "schemas": {**without_agui_descriptions(definitions["$defs"]), "Event": schemas[_EVENT]},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(spec: RouteSpec, schemas: dict[Any, Json]) -> Json:
    hints = spec.hints
    query = hints["query"].model_json_schema()["properties"] if "query" in hints else {}
    success: Json = {"description": "Done."}
    if spec.streams:
        success = {
            "description": "Server-sent events. Each `data` line is one `Event` of this document's schemas.",
            "content": {"text/event-stream": {"schema": {}}},
        }
    elif spec.produces:
        success["content"] = {spec.produces: {"schema": {}}}
    elif _is_model(hints["return"]):
        success |= _json(schemas[hints["return"]])
    responses = {str(spec.status): success}
    if "stream" in query:
        responses["202"] = {"description": "The run goes on in the background.", **_json(schemas[Accepted])}
    responses["4XX"] = {"description": "The request was refused.", **_json(schemas[ErrorBody])}
    responses["503"] = {"description": "Try again later.", **_json(schemas[ErrorBody])}
    operation: Json = {
        "operationId": spec.handler.__name__,
        "summary": inspect.getdoc(spec.handler),
        "parameters": [
            *(
                {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                for name in re.findall(r"{(\w+)}", spec.path)
            ),
            *({"name": name, "in": "query", "schema": schema} for name, schema in query.items()),
        ],
        "responses": responses,
    }
    if "body" in hints:
        operation["requestBody"] = {"required": True, **_json(schemas[hints["body"]])}
    elif spec.upload:
        file = {"type": "string", "format": "binary"}
        form = {"type": "object", "properties": {"file": file}, "required": ["file"]}
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": form}}}
    return operation | ({"security": []} if spec.public else {})


def without_agui_descriptions(definitions: Json) -> Json:
    """Remove the long descriptions of AG-UI's own types, which its specification gives."""
    for name, schema in definitions.items():
        if hasattr(agui, name) or name == "RunInput":
            for part in (schema, *schema.get("properties", {}).values()):
                part.pop("description", None)
    return definitions


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _is_model(hint: object) -> bool:
    return inspect.isclass(hint) and issubclass(hint, BaseModel)
