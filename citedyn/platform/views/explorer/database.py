"""Reaching the database without starting it, and without hanging when it does."""

import secrets
from collections.abc import Callable
from concurrent.futures import wait

from flask import Blueprint, abort, current_app, redirect, request
from werkzeug import Response

from citedyn import settings
from citedyn.errors import CitedynError, NotFoundError
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.platform.graph.store import Store, connect
from citedyn.threads import Made, in_thread

ANSWER_SECONDS = 5  # listing the corpora takes a few milliseconds

pages = Blueprint("database", __name__)


class UnavailableError(Exception):
    """The database refuses or hangs."""


class StoppedError(UnavailableError):
    """The managed server is not running."""


def ask_store(question: Callable[[Store], Made]) -> Made:
    """The answer to a request's first, quick question, which shows whether the database is well."""
    answer = in_thread(lambda: question(_running_store()))
    if not wait([answer], ANSWER_SECONDS).done:
        remedy = "" if settings.own_server_uri() else " If this goes on, run: citedyn db stop"
        raise UnavailableError(
            f"It has not answered for {ANSWER_SECONDS} seconds, and may be busy or hung.{remedy}"
        )
    try:
        return answer.result()
    except NotFoundError:
        raise
    except CitedynError as error:
        raise UnavailableError(str(error)) from error


def _running_store() -> Store:
    if settings.own_server_uri():
        return connect()
    server = ManagedServer(settings.home())
    if server.running():
        with server.exclusive():  # a `db stop` that is under way holds this until it is done
            if server.running():
                return connect()
    raise StoppedError


@pages.post("/start")
def start() -> Response:
    """The token is only on the explorer's own pages, so no other site can send this form."""
    token = request.form.get("token", "").encode()
    if not secrets.compare_digest(token, current_app.config["FORM_TOKEN"].encode()):
        abort(403, "That button is from an earlier run of the explorer. Go back and reload.")
    connect()
    back = request.form.get("back", "")
    return redirect(back if back.startswith("/corpus/") and back.isprintable() else "/", 303)
