"""The web application: its routes, its error pages and what it refuses."""

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, SecurityError

from citedyn.errors import CitedynError, MissingStepError, NotFoundError
from citedyn.platform.graph.listing import corpus_table
from citedyn.platform.graph.store import connect
from citedyn.platform.views.explorer import formats, knowledge, lists, publication
from citedyn.platform.views.explorer.requests import command, records

# Any other Host means that a foreign site has pointed its own name at this machine.
LOCAL_HOSTS = ["localhost", "127.0.0.1"]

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
    app.config["TRUSTED_HOSTS"] = LOCAL_HOSTS
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= formats.FILTERS
    app.jinja_env.globals |= {"command": command, "address": formats.address}
    app.add_url_rule("/", view_func=corpora)
    for module in (lists, publication, knowledge):
        app.register_blueprint(module.pages)
    app.register_error_handler(SecurityError, _refuse_host)
    app.register_error_handler(HTTPException, _explain_request)
    app.register_error_handler(CitedynError, _explain)
    app.after_request(_protect)
    return app


def corpora() -> str:
    return render_template("corpora.html", corpora=records(corpus_table(connect())))


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refuse_host(error: SecurityError) -> Response:
    message = f"The explorer answers only at {' or '.join(LOCAL_HOSTS)}.\n"
    return Response(message, 400, mimetype="text/plain")


def _explain_request(error: HTTPException) -> tuple[str, int]:
    page = render_template("message.html", heading=error.name, message=error.description)
    return page, error.code or 500


def _explain(error: CitedynError) -> tuple[str, int]:
    if isinstance(error, MissingStepError):
        return render_template("message.html", heading="One step is missing", step=error), 200
    heading, status = (
        ("Not found", 404) if isinstance(error, NotFoundError) else ("That did not work", 400)
    )
    return render_template("message.html", heading=heading, message=str(error)), status
