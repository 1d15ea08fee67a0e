"""A server that is killed in the middle of an erasure, inside the transaction that deletes the second thread."""

import os
import signal
from itertools import count

from agui_server import Agent, Server
from agui_server.runtime.runs import threads
from agui_server.testing import ScriptedModel
from tests.access.office import keys


def app():
    erase, erased = threads.erase, count(1)

    def erase_then_die(*args):
        result = erase(*args)
        if next(erased) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    threads.erase = erase_then_die
    return Server([Agent("agent", model=ScriptedModel())], auth=keys())
