"""Reads a function's signature and docstring, from which its tool is described to the model."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic.fields import FieldInfo

from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.context import Context

_INJECTS = re.compile(r"_?(\w*Depends|Dependency|Security|Provider?|Inject\w*|FromComponent|FromDI)")
"""The class names with which frameworks mark a parameter that they fill in, such as FastAPI's `Depends`."""
_FROM_REQUEST = re.compile("Header|Cookie")


@dataclass(frozen=True, slots=True)
class Docs:
    summary: str
    parameters: Mapping[str, str]


def read_docs(function: Callable[..., Any]) -> Docs:
    """Read a docstring in Google's, NumPy's or Sphinx's style."""
    text = inspect.getdoc(function) or ""
    # griffe takes 2 MB. In every style, a list of parameters has a colon or an underline.
    if "\n" not in text or not (":" in text or "---" in text):
        return Docs(text, {})

    import griffe

    # griffe's own detection of the style misses a section that directly follows the summary.
    for style in (griffe.Parser.google, griffe.Parser.numpy, griffe.Parser.sphinx):
        sections = griffe.Docstring(_spaced(text)).parse(style, warnings=False)
        parameters = {
            parameter.name: parameter.description
            for section in sections
            if isinstance(section, griffe.DocstringSectionParameters)
            for parameter in section.value
        }
        if parameters:
            return Docs("\n\n".join(filter(None, map(_prose, sections))).strip(), parameters)
    return Docs(text, {})


def _spaced(text: str) -> str:
    """The docstring with the blank line before `Args:` that griffe needs."""
    return text.replace("\nArgs:\n", "\n\nArgs:\n").replace("\n\n\nArgs:", "\n\nArgs:")


def _prose(section: Any) -> str:
    """What a section of a docstring tells the model, besides the parameters."""
    match section.kind.value:
        case "text":
            return str(section.value)
        case "admonition":
            return f"{section.title}: {section.value.description}"
        case "returns":
            return "Returns: " + " ".join(returned.description for returned in section.value)
    return ""


def read_signature(function: Callable[..., Any], scope: Mapping[str, Any]) -> inspect.Signature:
    """The signature with its parameters' hints evaluated. `scope` holds the names around the definition.

    The return hint is left alone, since it may name something imported only for type checkers.
    """
    signature = inspect.signature(function)
    module = getattr(inspect.unwrap(unbound(function)), "__globals__", {})
    parameters = []
    for parameter in signature.parameters.values():
        if parameter.name in _bound_names(function):
            continue  # Its value may be a key, so the model can neither see it nor replace it.
        if parameter.annotation is not parameter.empty:
            holder = SimpleNamespace(__annotations__={"hint": parameter.annotation})
            try:
                hint = get_type_hints(holder, module, {**scope, **module}, include_extras=True)["hint"]
            except (NameError, AttributeError, TypeError, SyntaxError) as error:
                raise ConfigError(
                    f"the type of `{parameter.name}` cannot be resolved ({error}). "
                    "Define or import it above the function."
                ) from error
            parameter = parameter.replace(annotation=hint)
        parameters.append(parameter)
    return signature.replace(parameters=parameters)


def unbound(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function inside any `functools.partial`."""
    return unbound(function.func) if isinstance(function, partial) else function


def _bound_names(function: Callable[..., Any]) -> set[str]:
    inner = inspect.unwrap(function, stop=lambda each: isinstance(each, partial))
    return {*inner.keywords, *_bound_names(inner.func)} if isinstance(inner, partial) else set()


def wants_context(parameter: inspect.Parameter) -> bool:
    """Whether the server fills this parameter in: it is typed as `Context`, or is an untyped `ctx`."""
    if parameter.annotation is parameter.empty:
        return parameter.name == "ctx"
    return _is_context(parameter.annotation)


def _is_context(hint: Any) -> bool:
    return Context in (hint, get_origin(hint)) or (
        get_origin(hint) in (Annotated, Union, UnionType) and any(map(_is_context, get_args(hint)))
    )


def refuse_injection(parameter: inspect.Parameter) -> None:
    """Refuse a parameter that another framework would fill in. Here the model would choose its value."""
    parts = list(_parts(parameter.annotation))
    markers = [each for part in parts if get_origin(part) is Annotated for each in get_args(part)[1:]]
    # A default of the parameter's own type is a plain value, whatever its class is called.
    if not any(part in type(parameter.default).__mro__[:-1] for part in parts):
        markers.append(parameter.default)
    for marker in markers:
        kind = marker if isinstance(marker, type) else type(marker)
        names = _FROM_REQUEST if issubclass(kind, FieldInfo) else _INJECTS
        if not issubclass(kind, Enum) and any(names.fullmatch(base.__name__) for base in kind.__mro__):
            raise ConfigError(
                f"`{parameter.name}` uses {kind.__name__}, which nothing fills in here, so the model would choose "
                "its value. Take `ctx: Context` instead, and read `ctx.user` or `ctx.deps`."
            )


def _parts(hint: Any) -> Iterator[Any]:
    """A hint, and the hints inside its unions, annotations and aliases."""
    yield hint
    if type(hint).__name__ == "TypeAliasType":
        yield from _parts(hint.__value__)
    elif get_origin(hint) in (Annotated, Union, UnionType):
        for inner in get_args(hint)[: 1 if get_origin(hint) is Annotated else None]:
            yield from _parts(inner)


def bind(signature: inspect.Signature, values: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """Arrange values for a call: by keyword where possible, since decorators often look there."""
    positional, keywords = [], {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(values.get(name, parameter.default))
        elif parameter.kind is parameter.VAR_KEYWORD:
            keywords.update(values[name])
        elif name in values:
            keywords[name] = values[name]
    return positional, keywords
