"""Stopping a command at a chosen query. The server is real; only the timing is arranged.

As a script: faults.py QUERY SIGNAL ARGUMENTS... runs citedyn, and signals it after that query.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from citedyn import settings
from citedyn.platform.graph.locks import is_locked
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.platform.graph.store import connect
from citedyn.platform.graph.stored import StoredCorpus


@contextmanager
def after_query(query, action):
    """Call `action` once, just after the named query. Within `atomically` it is not committed."""
    pending = [action]

    def wrap(method):
        def wrapped(self, name, /, **parameters):
            result = method(self, name, **parameters)
            if name == query and pending:
                pending.pop()()
            return result

        return wrapped

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StoredCorpus, "write", wrap(StoredCorpus.write))
        patch.setattr(StoredCorpus, "run", wrap(StoredCorpus.run))
        yield
    assert not pending, f"{query} never ran"


def kill_server():
    process = psutil.Process(ManagedServer(settings.home()).running().pid)
    process.kill()
    process.wait(30)


def signalled(query, signal_name, *arguments):
    command = [sys.executable, __file__, query, signal_name, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    deadline = time.monotonic() + 10
    while is_locked(connect(), None) and time.monotonic() < deadline:
        time.sleep(0.05)  # a busy server takes a moment to notice that its client has gone
    return done


if __name__ == "__main__":
    from citedyn.cli.main import run

    _, stop_at, signal_name, *sys.argv[1:] = sys.argv
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with after_query(stop_at, lambda: os.kill(os.getpid(), signal.Signals[signal_name])):
        run()
