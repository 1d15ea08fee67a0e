"""Language models behind `core.model.Model`. Only this package imports LiteLLM, and only when needed."""

from agui_server.models.build import build_model

__all__ = ["build_model"]
