"""The web application: its routes, its error pages and what it refuses."""

import secrets

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, SecurityError

from citedyn.errors import CitedynError, MissingStepError, NotFoundError
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.views.explorer import (
    database,
    formats,
    groups,
    knowledge,
    lists,
    outside,
    overview,
    publication,
    related,
    search,
)
from citedyn.platform.views.explorer.jobs import Jobs, PendingError
from citedyn.platform.views.explorer.listing import period
from citedyn.platform.views.explorer.requests import command
from citedyn.platform.views.explorer.shortfalls import shortfall
from citedyn.platform.views.explorer.waiting import is_obstacle, is_pending

# Any other Host means that a foreign site has pointed its own name at this machine.
LOCAL_HOSTS = ["localhost", "127.0.0.1"]

_PAGES = (overview, search, lists, publication, related, groups, outside, knowledge, database)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def create_app() -> Flask:
    app = Flask(__name__)
    app.config |= {"TRUSTED_HOSTS": LOCAL_HOSTS, "FORM_TOKEN": secrets.token_hex()}
    app.extensions["jobs"] = Jobs()
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= formats.FILTERS
    app.jinja_env.tests |= formats.TESTS | {"obstacle": is_obstacle, "pending": is_pending}
    app.jinja_env.globals |= {"command": command, "address": formats.address}
    app.jinja_env.globals |= {"period": period, "kinds": list(NODES), "shortfall": shortfall}
    app.add_url_rule("/", view_func=overview.corpora)
    for module in _PAGES:
        app.register_blueprint(module.pages)
    app.register_error_handler(SecurityError, _refuse_host)
    app.register_error_handler(HTTPException, _explain_request)
    app.register_error_handler(CitedynError, _explain)
    app.register_error_handler(PendingError, _ask_to_wait)
    app.register_error_handler(database.UnavailableError, _explain_outage)
    app.after_request(_protect)
    return app


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refuse_host(error: SecurityError) -> Response:
    message = f"The explorer answers only at {' or '.join(LOCAL_HOSTS)}.\n"
    return Response(message, 400, mimetype="text/plain")


def _explain_request(error: HTTPException) -> tuple[str, int]:
    page = render_template("message.html", heading=error.name, message=error.description)
    return page, error.code or 500


def _ask_to_wait(pending: PendingError) -> tuple[str, int]:
    return render_template("message.html", heading="One moment", pending=pending), 202


def _explain_outage(error: database.UnavailableError) -> tuple[str, int]:
    is_stopped = isinstance(error, database.StoppedError)
    return render_template("unavailable.html", is_stopped=is_stopped, message=str(error)), 503


def _explain(error: CitedynError) -> tuple[str, int]:
    if isinstance(error, MissingStepError):
        if reason := shortfall(error.command):
            return render_template("message.html", heading="Too little data", message=reason), 200
        return render_template("message.html", heading="One step is missing", step=error), 200
    heading, status = (
        ("Not found", 404) if isinstance(error, NotFoundError) else ("That did not work", 400)
    )
    return render_template("message.html", heading=heading, message=str(error)), status
