"""A stand-in for GROBID's processFulltextDocument on loopback, written from its service manual."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

from werkzeug.wrappers import Request

from tests.tracing.papers import BODY, ENTRIES, tei

TEI = tei(BODY, ENTRIES)


class Handler(BaseHTTPRequestHandler):
    """A reply is (status, body), with headers if it has any, or a function of the handler."""

    def do_POST(self):
        body = self.rfile.read(size := int(self.headers["Content-Length"]))
        kind = self.headers["Content-Type"]
        form = Request.from_values(
            input_stream=BytesIO(body), content_length=size, content_type=kind, method="POST"
        )
        with form:
            files = {name: (file.filename, file.read()) for name, file in form.files.items()}
        self.server.received.append({**form.form.to_dict(), **files})
        replies = self.server.replies
        if self.path != "/api/processFulltextDocument":
            reply = (404, b"<html>Not found</html>")
        elif "input" not in files:
            reply = (400, b"")
        else:
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        with suppress(ConnectionError):
            reply(self) if callable(reply) else self.answer(*reply)

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    """Set `replies`, whose last is repeated; `received` has the form of each request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.received, server.over = [(200, TEI)], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()


def hang(handler):
    handler.server.over.wait()


def trickle(handler):
    handler.answer(200, b"", {"Content-Length": 10**6})
    while not handler.server.over.wait(0.02):
        handler.wfile.write(b" ")


def hang_up(handler):
    pass
