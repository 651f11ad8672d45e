"""A server on loopback that answers as the OpenAlex API is documented to, and fails on demand."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.loaders.releases import work


class Api(HTTPServer):
    """Work n cites work n - 1. `faults` maps a cursor to what its next requests get instead."""

    def __init__(self, works=250):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.works, self.sent, self.faults, self.requests = works, None, {}, []

    @property
    def cursors(self):
        return [asked["cursor"] for asked, _ in self.requests if asked["per_page"] == "100"]

    def page(self, asked):
        start = 0 if asked["cursor"] == "*" else int(asked["cursor"].strip("+="))
        end = min(start + int(asked["per_page"]), self.sent or self.works)
        works = [
            json.loads(work(n + 1, 2000 + n // 25, [n] if n else [])) for n in range(start, end)
        ]
        meta = {"count": self.works, "next_cursor": f"+{end}==" if works else None}
        return json.dumps({"meta": meta, "results": works})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        asked = dict(parse_qsl(url.query))
        self.server.requests.append((asked, self.headers))
        faults = self.server.faults.get(asked["cursor"])
        status, headers, body = faults.pop(0) if faults else (200, {}, self.server.page(asked))
        self.send_response(status if url.path == "/works" else 404)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
