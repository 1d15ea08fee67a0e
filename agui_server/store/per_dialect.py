"""A statement that is written out once for each database."""

from typing import Any

from sqlalchemy import text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import ClauseElement


class PerDialect(ClauseElement):
    def __init__(self, *, sqlite: str, postgresql: str) -> None:
        self.sql = {"sqlite": sqlite, "postgresql": postgresql}


@compiles(PerDialect)
def _compile(element: PerDialect, compiler: SQLCompiler, **options: Any) -> str:
    return compiler.process(text(element.sql[compiler.dialect.name]), **options)
