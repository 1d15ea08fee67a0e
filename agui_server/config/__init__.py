"""Turns `agents.toml` and the environment into agents and the server's options."""

from agui_server.config.imports import import_object
from agui_server.config.loader import Config, load
from agui_server.config.tables import json_schema

__all__ = ["Config", "import_object", "json_schema", "load"]
