"""A corpus in the store, and running the query library against it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from neo4j import Record, Transaction

from citedyn.cypher import among, cypher, group_label, outside_label
from citedyn.deferred import pd
from citedyn.errors import CitedynError
from citedyn.platform.coverage import Stated
from citedyn.platform.frames import answer
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.store import Store

INDEX_WAIT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class StoredCorpus:
    """`record` holds the properties of the `Corpus` node, as they were at the store's `mark`.

    Its sizes, years and results are as the last writer left them. An edit may have outdated them.
    """

    store: Store
    record: Mapping[str, Any]
    mark: str = ""
    transaction: Transaction | None = None

    @property
    def name(self) -> str:
        return str(self.record["name"])

    @property
    def label(self) -> str:
        """Generated for each load, so nothing keyed by it outlives a replace."""
        return str(self.record["label"])

    @property
    def outside(self) -> Self:
        """With its outside works in place of its publications, for queries that serve both."""
        return replace(self, record={**self.record, "label": outside_label(self.label)})

    def of_kind(self, label: str) -> Self:
        """The same with its groups of a kind, such as Author."""
        return replace(self, record={**self.record, "label": group_label(self.label, label)})

    @property
    def report(self) -> dict[str, Any]:
        return dict(json.loads(self.record["report"]))

    @property
    def thesaurus(self) -> dict[str, str]:
        return dict(json.loads(self.record.get("thesaurus", "{}")))

    @property
    def loaded_columns(self) -> dict[str, str]:
        """The user's columns as they were loaded, with their types."""
        return dict(json.loads(self.record.get("columns", "{}")))

    @property
    def stated(self) -> Stated:
        return Stated(*map(self.record.get, Stated._fields))

    @property
    def read_in(self) -> int:
        """The year in which publications last came from files."""
        return int(self.record.get("read_in") or self.record["loaded_at"][:4])

    @property
    def folder(self) -> Path:
        """For saved models and other results. It is dumped and dropped with the corpus."""
        return self.store.models / self.label

    def rows(self, query: str, /, **parameters: Any) -> list[Record]:
        return self.store.rows(cypher(query, self.label), corpus=self.name, **parameters)

    def read(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        return self.store.read(cypher(query, self.label), corpus=self.name, **parameters)

    def answer(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """As `read`, for a look-up. The parameter `among` narrows it to those ids."""
        text = cypher(query, self.label)
        text = among(text) if "among" in parameters else text
        return answer(*self.store.table(text, corpus=self.name, **parameters))

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        text, parameters = cypher(query, self.label), {**parameters, "corpus": self.name}
        if self.transaction:
            return list(self.transaction.run(text, parameters))
        return self.store.write(text, **parameters)

    def run(self, query: str, /, **parameters: Any) -> None:
        self.store.run(cypher(query, self.label), corpus=self.name, **parameters)

    @property
    def unfinished_analysis(self) -> str | None:
        """The fingerprint of what an analysis stored, until it ends or someone else writes here."""
        return self.record.get("unfinished_analysis")

    def end_analysis(self) -> None:
        if self.unfinished_analysis:
            self.write("store/end_analysis")

    def await_index(self, index: str) -> None:
        self.run("store/await_index", index=index, seconds=INDEX_WAIT_SECONDS)

    def has_vector_index(self) -> bool:
        """One that is whole."""
        states = self.rows("store/index_state", index=self.record["vector_index"])
        return [row["state"] for row in states] == ["ONLINE"]

    @contextmanager
    def atomically(self) -> Iterator[Self]:
        """The same corpus, whose writes all take effect when the block succeeds, or none."""
        with self.store.session(write=True) as session:
            transaction = session.begin_transaction(timeout=0)
            yield replace(self, transaction=transaction)
            transaction.commit()

    def reread(self) -> StoredCorpus:
        for corpus in all_corpora(self.store):
            if corpus.label == self.label and corpus.record["state"] == "ready":
                return corpus
        raise self.changed()

    def changed(self) -> CitedynError:
        return CitedynError(
            f"{self.name} changed in the store while it was being read. Run the same command "
            "again, or pull it again."
        )


def all_corpora(store: Store) -> list[StoredCorpus]:
    """In any state."""
    rows, mark = store.marked_rows(cypher("store/corpora"))
    corpora = [StoredCorpus(store, row["corpus"], mark) for row in rows]
    for corpus in corpora:
        if corpus.record["format"] > STORE_FORMAT:
            raise CitedynError(
                f"The corpus {corpus.name} has store format {corpus.record['format']}, and this "
                f"citedyn reads up to {STORE_FORMAT}. Upgrade citedyn. Nothing was changed."
            )
    return corpora
