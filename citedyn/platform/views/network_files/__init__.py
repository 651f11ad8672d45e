"""Network files for Gephi, Pajek and VOSviewer.

They are streamed from arrays: NetworkX's writers hold the whole network as Python objects, and
fail on text that XML forbids.
"""

from pathlib import Path

from citedyn.files import PathLike, atomic
from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.views.network_files.pajek import pajek
from citedyn.platform.views.network_files.vosviewer import vosviewer
from citedyn.platform.views.network_files.xml_formats import gexf, graphml

FORMATS = {".graphml": graphml, ".gexf": gexf, ".net": pajek, ".json": vosviewer}


def write_network(graph: Graph, path: PathLike) -> None:
    """In the format that the extension names."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(FORMATS[Path(path).suffix.lower()](graph))
