"""A corpus at a glance: the first rows of its main lists, each found when first needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from citedyn.platform.analysis.breakthroughs import USUAL_FALSE_DISCOVERIES
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.group_tables import Counting, Ranking, group_table
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.outside_works import rank_outside_works
from citedyn.platform.analysis.queries.base import Period, Queries
from citedyn.platform.analysis.saved_forecasts import SAVED_FORECAST
from citedyn.platform.analysis.sufficiency import longest_horizon
from citedyn.platform.analysis.topics import chosen_topics, describe_topics
from citedyn.platform.analysis.trend_lists import WORK, Narrowed, list_trends
from citedyn.platform.analysis.trends import Window
from citedyn.platform.forecast.forecasters import default_caveat
from citedyn.platform.forecast.task import USUAL_HORIZON
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.selection import Selection

LISTED = 5


@dataclass(eq=False)
class Overview:
    """The corpus has its statistics. The tables are those of the API's functions of like name."""

    queries: Queries
    selection: Selection
    device: str = "auto"

    def __post_init__(self) -> None:
        self.corpus, self.exclude = self.selection.corpus, list(self.selection.excluded)

    @cached_property
    def window(self) -> Window:
        return Window.of(self.corpus, None, self.exclude)

    @cached_property
    def topics(self) -> Narrowed:
        topics = Narrowed.of(self.corpus, TOPIC, [])
        topics.counted[self.corpus.locate(self.exclude)] = False
        return topics

    def largest_topics(self, limit: int) -> pd.DataFrame:
        chosen = chosen_topics(self.corpus, self.topics, None, limit)
        return describe_topics(self.window, self.topics, chosen, key_works=1)

    def trends(self, of_works: bool = False) -> pd.DataFrame:
        """Every topic or work that can be tested, the surest trend first."""
        by = WORK if of_works else TOPIC
        return list_trends(self.window, by, None, [], [], USUAL_FALSE_DISCOVERIES, None)

    def most_cited(self) -> pd.DataFrame:
        found = self.queries.top("citations", Period(), self.exclude, LISTED)
        return found.rename(columns={"value": "citations"})

    def groups(self, kind: str) -> pd.DataFrame | None:
        """The most cited; None if no publication has a group of that kind."""
        ranking = Ranking(limit=LISTED)
        stored = None if self.exclude else self.queries.stored_groups(kind, *ranking)
        if stored is not None:
            return stored if len(stored) else None
        if not len(groups_of(self.corpus, kind)):
            return None
        everyone = np.ones(len(self.corpus), dtype=bool)
        return group_table(self.corpus, kind, everyone, Counting(exclude=self.exclude), ranking)

    def outside(self) -> pd.DataFrame:
        return rank_outside_works(self.corpus, "citations", Period(), LISTED)

    @cached_property
    def outlook(self) -> Outlook:
        """With the years and the seed of the saved forecast, if there is one, so that it serves."""
        saved = self.corpus.results.table_provenance(SAVED_FORECAST)
        settings = saved.settings if saved else {"years": USUAL_HORIZON, "seed": 0}
        years = longest_horizon(self.corpus, settings["years"])
        return Outlook(self.selection, None, years, seed=settings["seed"], device=self.device)

    def prospects(self) -> pd.DataFrame:
        everyone = np.arange(self.outlook.past.network.size)
        return self.outlook.prospects("top", "default", everyone, LISTED)

    @property
    def forecast_caveat(self) -> str:
        return default_caveat(self.outlook.task) or ""
