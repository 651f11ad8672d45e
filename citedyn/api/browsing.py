"""Looking at the graph: the built-in explorer, and a perspective for Neo4j Bloom."""

import json
import webbrowser
from typing import Any
from urllib.parse import quote

from citedyn.files import PathLike, atomic, check_destination
from citedyn.platform.graph.catalog import find_corpus, list_corpora
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.graph.store import connect
from citedyn.platform.views.bloom import perspective
from citedyn.progress import notify


def browse(
    *,
    port: int | None = None,
    open_browser: bool = False,
    in_container: bool = False,
    corpus: str | None = None,
) -> None:
    """Serve the read-only explorer on this machine until interrupted.

    Args:
        port: The default is 8765, or a free port if that is taken. 0 is any free port.
        open_browser: Open the page in the default browser.
        corpus: Start at that corpus's page, and not the list of all.
        in_container: Listen on every interface of a container, whose host publishes the port on
            its own loopback. Requests must still be addressed to localhost or 127.0.0.1.
    """
    from citedyn.platform.views.explorer.app import create_app
    from citedyn.platform.views.explorer.server import listen, serve

    with listen(port, in_container) as listener:
        store = connect()  # a server that cannot be reached is reported here, and not on every page
        page = f"corpus/{quote(find_corpus(corpus, store).name)}/" if corpus else ""
        app, address = create_app(), f"http://127.0.0.1:{listener.getsockname()[1]}/{page}"
        notify(f"The explorer is at {address} (Ctrl+C stops it)")
        if open_browser:
            webbrowser.open(address)
        serve(app, listener)


def bloom(out: PathLike | None = None, *, colour_by: str | None = None) -> dict[str, Any]:
    """A Neo4j Bloom perspective for the corpora in the store, also written to `out` if given.

    Nodes are sized by citations and coloured by `colour_by`: by default CCM fitness, or beauty
    without that fit. Every search phrase is included, whether or not its data exists yet.
    """
    path = None if out is None else check_destination(out, (".json",))
    made = perspective([CypherQueries(c) for c in list_corpora(connect())], colour_by)
    if path:
        with atomic(path) as scratch:
            scratch.write_text(json.dumps(made, indent=2), encoding="utf-8")
    return made
