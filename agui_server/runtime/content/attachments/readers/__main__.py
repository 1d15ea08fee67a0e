"""Reads a file from standard input, and writes a `Result` as JSON.

The arguments are the file's format, and the limits on CPU seconds and on bytes of memory.
"""

import contextlib
import gc
import json
import os
import sys
from dataclasses import asdict

from .result import TEXT_LENGTH, TOO_COMPLEX, TOO_LONG, Result, Unreadable, broken


def read(kind: str, data: bytes) -> Result:
    # Each library is imported only for its own format, since every file pays for the start.
    if kind == "pdf":
        from .pdf import read_pdf

        return read_pdf(data)
    if kind == "html":
        from .web_page import text_of_html

        return Result(text_of_html(data.decode()))
    from .office import read_office

    return read_office(data, kind)


def outcome(kind: str, data: bytes) -> Result:
    try:
        result = read(kind, data)
    except Unreadable as cause:
        return Result(problem=str(cause))
    except (MemoryError, RecursionError):
        return Result(problem=TOO_COMPLEX)
    except ImportError:
        raise
    except Exception:
        # A damaged file can make a library raise an error of any kind.
        return Result(problem=broken(kind))
    return result if len(result.text) <= TEXT_LENGTH else Result(problem=TOO_LONG)


def confine(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    # The soft limit on CPU time comes first, and its own signal tells the server that the file is at fault.
    limits = {
        resource.RLIMIT_CPU: (seconds, seconds + 5),
        resource.RLIMIT_AS: (memory, memory),
        resource.RLIMIT_CORE: (0, 0),
    }
    for kind, limit in limits.items():
        # A lower limit may be in force already, and macOS has none on memory.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, limit)


if __name__ == "__main__":
    confine(int(sys.argv[2]), int(sys.argv[3]))
    # A reading makes millions of objects and hardly any cycles, so looking for those would only cost time.
    gc.disable()
    # What a library prints must not get into the answer.
    with open(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        answer.write(json.dumps(asdict(outcome(sys.argv[1], sys.stdin.buffer.read()))))
