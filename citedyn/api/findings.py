"""The tables that `analyse` gives, in the order in which they can be had."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from citedyn.api.fitting import fit
from citedyn.api.forecasting import prospects
from citedyn.api.groups import groups
from citedyn.api.patterns import outside
from citedyn.api.queries import top
from citedyn.api.statistics import stats
from citedyn.api.topics import topics, trends
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.sufficiency import TooSmallError, longest_horizon, require_citations
from citedyn.platform.corpus import Corpus

_LISTED = 5


class Findings:
    """`found` gains keys with each step. A step that the corpus is too small for is skipped."""

    def __init__(self, corpus: Corpus, device: str) -> None:
        self.corpus, self.device = corpus, device
        sizes = {"publications": len(corpus), "citations": len(corpus.citing)}
        sizes["outside_works"] = len(corpus.outside)
        self.found: dict[str, Any] = {**sizes, "load": {**corpus.report, **sizes}, "skipped": {}}

    def measure(self) -> None:
        corpus = self.corpus
        summary = stats(corpus)
        self.found |= {
            "most_cited": summary.pop("most_cited"),
            "topics": topics(corpus, limit=_LISTED),
            "rising_topics": trends(corpus, rising=True, limit=_LISTED),
            "authors": self._leading("author"),
            "venues": self._leading("venue"),
            "most_cited_outside": outside(corpus, limit=_LISTED),
            "sleeping_beauties": summary.pop("sleeping_beauties"),
            "most_disruptive": top(corpus, "disruption", limit=_LISTED),
            "stats": summary,
        }

    def fit(self) -> None:
        is_enough = self._attempt("fit", require_citations)
        self.found["ccm"] = fit(self.corpus, device=self.device) if is_enough else None

    def forecast(self, horizon: int) -> None:
        years = self._attempt("forecast", longest_horizon, horizon)
        rising = years and prospects(self.corpus, years=years, limit=_LISTED, device=self.device)
        record = None if rising is None else rising.attrs["record"]
        self.found |= {"horizon": years, "prospects": rising, "forecast_record": record}

    def _leading(self, kind: str) -> pd.DataFrame | None:
        has_several = len(groups_of(self.corpus, kind)) > 1
        return groups(self.corpus, kind, limit=_LISTED) if has_several else None

    def _attempt(self, step: str, check: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return check(self.corpus, *arguments)
        except TooSmallError as reason:
            self.found["skipped"][step] = str(reason)
            return None
