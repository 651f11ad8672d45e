"""What a field is made of, and which parts of it are rising."""

from typing import Any

import pandas as pd

from citedyn.platform.analysis.overview import LISTED
from citedyn.platform.analysis.trends import FADING, RISING
from citedyn.platform.stats.findings import growth_of
from citedyn.platform.views.report.findings.wording import counted, noun, percent
from citedyn.platform.views.report.panel import Content, Entry, named, sentences
from citedyn.platform.views.report.study import Study, require

_TOPICS = 8
_FADING = 2  # places that are kept for fading topics, however many are rising


def topics(study: Study) -> Content:
    overview, work = study.overview, noun(study)
    sizes = overview.topics.groups.among(overview.topics.counted).sizes
    require(sizes.any(), f"No {work} cites another, so there are no topics to find.")
    table, total = overview.largest_topics(_TOPICS), overview.topics.counted.sum()
    table, count = table[table["publications"] > 0], int((sizes > 0).sum())
    entries = [
        Entry(row["name"], f"{row['publications']:,}", row["publications"])
        for row in table.to_dict("records")
    ]
    share = percent(table["publications"].sum() / total)
    is_titled = any(isinstance(works[0]["title"], str) for works in table["key_works"])
    finding = sentences(
        f"The {counted(total, work)} form {counted(count, 'topic')}.",
        f"The largest {len(table)} hold {share} of them." * (count > len(table)),
        f"{percent(1 - sizes.sum() / total)} are in none, since they have no link to another."
        * bool(sizes.sum() < total),
        "Without titles, nothing can be said of what they are about." * (not is_titled),
    )
    return Content(table, finding, entries=entries)


def rising(study: Study) -> Content:
    overview, work, growth = study.overview, noun(study), study.patterns.growth.attrs["fit"]
    tested, works = overview.trends(), overview.trends(of_works=True)
    require(len(tested) + len(works), f"There are too few {work}s and citations to show a trend.")
    up, down = (tested[tested["trend"] == trend] for trend in (RISING, FADING))
    surging = works[works["trend"] == RISING]
    gaining = [
        *map(_topic, up.to_dict("records")),
        *map(_work, surging[:LISTED].to_dict("records")),
    ]
    gaining = gaining[: LISTED - min(len(down), _FADING)]
    entries = [*gaining, *map(_topic, down[: LISTED - len(gaining)].to_dict("records"))]
    years = overview.window.years
    period = f"From {years[0]} to {years[-1]}"
    finding = sentences(
        f"{period}, {counted(len(up), 'topic')} gained share and {len(down):,} lost it, of "
        f"{len(tested):,} large enough to tell."
        if len(up) + len(down)
        else f"{period}, no topic's share changed by more than chance would give."
        if len(tested)
        else f"{period}, no topic was large enough to show a trend.",
        f"{counted(len(surging), work)} gained on others of the same age." * bool(len(surging)),
        growth_of(growth, "publications").replace("Publications", f"Over all years, {work}s"),
    )
    data = pd.concat([tested, surging], keys=["topic", "work"], names=["kind"]).reset_index(0)
    return Content(data, finding, entries=entries)


def _topic(row: dict[Any, Any]) -> Entry:
    shares = f"{percent(row['share_earlier'])} of new works, then {percent(row['share_later'])}"
    return _change(row["name"], row, shares)


def _work(row: dict[Any, Any]) -> Entry:
    counts = f"{counted(row['cited_earlier'], 'citation')}, then {row['cited_later']:,.0f}"
    return _change(named(row), row, counts)


def _change(name: str, row: dict[Any, Any], halves: str) -> Entry:
    change = f"{row['change']:+.0%} a year".replace("-", "\N{MINUS SIGN}")
    return Entry(name, change, abs(row["change"]), halves, row["trend"])
