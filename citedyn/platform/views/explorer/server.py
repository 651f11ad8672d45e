"""Listening for the browser."""

import logging
import os
import socket
import warnings
from contextlib import suppress

import waitress
from flask import Flask

from citedyn.errors import CitedynError, CitedynWarning

USUAL_PORT = 8765


def listen(port: int | None, in_container: bool = False) -> socket.socket:
    """A socket on loopback. Without `port`, the usual one, or any free one if that is taken.

    A container's loopback cannot be published, so there it is on every interface.
    """
    host = "0.0.0.0" if in_container else "127.0.0.1"
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT))
    try:
        return socket.create_server((host, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise CitedynError(f"Cannot use port {port}: {reason}. Choose another --port.") from error


def serve(app: Flask, listener: socket.socket) -> None:
    """Answer requests until the user interrupts."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    # The caveats of jobs advise options of the command line. The pages say what matters of them.
    warnings.filterwarnings("ignore", category=CitedynWarning, module="threading")
    waitress.serve(app, sockets=[listener], _quiet=True)
