"""A stored corpus's results: on its nodes, listed on its `Corpus` node, and saved in its folder."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from citedyn.deferred import np, pa
from citedyn.errors import DamagedFileError
from citedyn.platform.analysis.schema import NODE_METHODS, judged
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.leaders import note_leaders
from citedyn.platform.graph.locks import confirm_lock
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.groups.kinds import NODES
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import WRITING, Result, Results
from citedyn.platform.saved import read_pages, read_result, result_origin, save_result
from citedyn.progress import caveat

if TYPE_CHECKING:
    from citedyn.archives import Archive

_TABLE_SUFFIX = ".parquet"
UNRESOLVED_PREFIX = "unresolved-"


class StoredResults(Results):
    """Only the holder of the corpus publishes. Anyone may save a model or a table."""

    on_demand = False
    in_memory = False

    def __init__(self, stored: StoredCorpus, nodes: np.ndarray | None = None) -> None:
        super().__init__()
        self.stored, self._nodes, self.recorded = stored, nodes, dict(stored.record)
        self.checkpoints = stored.folder / ".checkpoints"

    @property
    def publication_nodes(self) -> np.ndarray:
        assert self._nodes is not None, "only a corpus that was pulled or just loaded publishes"
        return self._nodes

    def judge(self, results: Iterable[Result], fingerprint: Callable[..., str]) -> None:
        """Take these as the published results, each current only if its provenance holds."""
        self.published |= {result.key: judged(result, fingerprint) for result in results}

    def record(self, **facts: Any) -> None:
        """Write the results' states, and these facts, to the `Corpus` and `Fit` nodes."""
        disruption = self.published.get(("disruption", None))
        facts |= {
            "format": STORE_FORMAT,
            "results": encode_results(self.published.values()),
            "finished": self.finished,
            "groups": [
                NODES[k].label for k, method in NODE_METHODS.items() if self.current(method)
            ],
            "disruption_window": disruption and disruption.provenance.settings["window"],
            "statistics_excluded": disruption and list(disruption.excluded),
        }
        if any(self.recorded.get(name) != value for name, value in facts.items()):
            confirm_lock(self.stored.store, self.stored.name)
            self.stored.write("store/record", facts=facts, fits=list(map(self._node, self.fits)))
            self.recorded |= facts

    def index_embeddings(self) -> None:
        """Unless there is an index, the server builds one in the background. It is served whole.

        This is a writer's last step, so that the two do not share the cores.
        """
        if fit := self.current("ccm"):
            self.stored.run("store/vector_index", dimensions=fit.provenance.settings["dimensions"])

    def model(self, file: str) -> Archive | None:
        from citedyn.archives import read_archive

        try:
            return read_archive(self.stored.folder / file)
        except FileNotFoundError:
            return None
        except DamagedFileError as error:
            caveat(f"{error} It is not used.")
            return None

    def keep_model(self, file: str, archive: Archive) -> None:
        from citedyn.archives import write_archive

        self.stored.folder.mkdir(parents=True, exist_ok=True)
        write_archive(self.stored.folder / file, *archive)

    def table_provenance(self, name: str) -> Provenance | None:
        origin = result_origin(self.stored.folder / f"{name}{_TABLE_SUFFIX}")
        return Provenance(**origin) if origin and "inputs" in origin else None

    def table(self, name: str, ids: list[str] | None = None) -> pa.Table:
        return read_result(self.stored.folder / f"{name}{_TABLE_SUFFIX}", ids)

    def table_pages(self, name: str) -> Iterator[pa.Table]:
        return read_pages(self.stored.folder / f"{name}{_TABLE_SUFFIX}")

    def keep_table(
        self, name: str, provenance: Provenance, schema: pa.Schema, pages: Iterable[pa.Table]
    ) -> None:
        path = self.stored.folder / f"{name}{_TABLE_SUFFIX}"
        save_result(pages, schema, path, **asdict(provenance))

    @property
    def table_names(self) -> list[str]:
        names = (path.stem for path in self.stored.folder.glob(f"*{_TABLE_SUFFIX}"))
        return [name for name in names if not name.startswith(UNRESOLVED_PREFIX)]

    @contextmanager
    def writing(self, results: Sequence[Result]) -> Iterator[None]:
        """The results count as missing from before the block until it has succeeded."""
        self.published |= {result.key: replace(result, state=WRITING) for result in results}
        self.record()
        yield
        self.published |= {result.key: result for result in results}
        self.record()

    def _write(self, results: Sequence[Result], values: Mapping[str, pa.Array]) -> None:
        from citedyn.platform.graph.clashes import set_aside
        from citedyn.platform.graph.writeback import write_properties

        written = {name for result in self.published.values() for name in result.properties}
        set_aside(self.stored, values.keys() - written)
        with self.writing(results):
            if values:
                write_properties(self.stored, self.publication_nodes, values)
        note_leaders(self.stored, self, self.publication_nodes, values)

    def _discard_model(self, file: str) -> None:
        (self.stored.folder / file).unlink(missing_ok=True)

    def _node(self, fit: Result) -> dict[str, Any]:
        parameters = fit.parameters or {}
        return {
            **{name: value for name, value in parameters.items() if np.isscalar(value)},
            "corpus": self.stored.name,
            "model": fit.method,
            "cutoff": fit.cutoff,
            "seed": fit.provenance.settings.get("seed"),
            "excluded": list(fit.excluded),
            "settings": json.dumps(fit.provenance.settings),
            "parameters": json.dumps(parameters),
            "fitted_at": fit.made_at,
            "state": fit.state,
        }


def recorded_results(stored: StoredCorpus) -> list[Result]:
    return decode_results(stored.record.get("results", "[]"))


def encode_results(results: Iterable[Result]) -> str:
    return json.dumps([asdict(result) for result in results])


def decode_results(text: str) -> list[Result]:
    return [
        Result(**row | {"provenance": Provenance(**row["provenance"])}) for row in json.loads(text)
    ]
