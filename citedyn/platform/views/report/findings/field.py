"""What a field is made of, and which parts of it are rising."""

import pandas as pd

from citedyn.platform.analysis.trends import FADING, RISING
from citedyn.platform.views.changes import percent_change
from citedyn.platform.views.report.charts.style import short
from citedyn.platform.views.report.findings.wording import (
    LONGEST_NAME,
    Row,
    counted,
    noun,
    percent,
    titled,
)
from citedyn.platform.views.report.panel import Content, Entry, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

_TOPICS = 8
_RISING, _FADING = 6, 2  # places in all, and those that are kept for fading topics


def topics(study: Study) -> Content:
    overview, work = study.overview, noun(study)
    sizes = overview.topics.groups.among(overview.topics.counted).sizes
    require(sizes.any(), f"No {work} cites another, so there are no topics to find.")
    table, total = overview.largest_topics(_TOPICS), overview.topics.counted.sum()
    table, count = table[table["publications"] > 0], int((sizes > 0).sum())
    entries = [
        Entry(short(row["name"], LONGEST_NAME), f"{row['publications']:,}", row["publications"])
        for row in table.to_dict("records")
    ]
    share = percent(table["publications"].sum() / total)
    is_titled = any(isinstance(works[0]["title"], str) for works in table["key_works"])
    finding = sentences(
        f"The {len(table)} largest of {count:,} topics hold {share} of the {counted(total, work)}."
        if count > len(table)
        else f"The {counted(total, work)} form {counted(count, 'topic')}.",
        f"{percent(1 - sizes.sum() / total)} are in none, having no link to another."
        * bool(sizes.sum() < total),
        "Without titles, nothing can be said of what they are about." * (not is_titled),
    )
    return Content(table, finding, entries=entries)


def rising(study: Study) -> Content:
    overview, work, yearly = study.overview, noun(study), study.patterns.growth.set_index("year")
    tested, works = overview.trends(), overview.trends(of_works=True)
    require(len(tested) + len(works), f"There are too few {work}s and citations to show a trend.")
    up, down = (tested[tested["trend"] == trend] for trend in (RISING, FADING))
    surging = works[works["trend"] == RISING]
    gaining = [_topic(row) for row in up.to_dict("records")]
    gaining += [_work(study, row) for row in surging[:_RISING].to_dict("records")]
    entries = gaining[: _RISING - min(len(down), _FADING)]
    entries += map(_topic, down[: _RISING - len(entries)].to_dict("records"))
    years = overview.window.years
    first, last = yearly["publications"][[years[0], years[-1]]]
    period = f"From {years[0]} to {years[-1]}"
    finding = sentences(
        f"{period}, {counted(len(up), 'topic')} gained share and {len(down):,} lost it, of "
        f"{len(tested):,} large enough to tell."
        if len(up) + len(down)
        else f"{period}, no topic's share changed by more than chance would give."
        if len(tested)
        else f"{period}, no topic was large enough to show a trend.",
        f"{counted(len(surging), work)} gained on others of the same age." * bool(len(surging)),
        f"The corpus has {counted(first, work)} of {years[0]}, and {last:,} of {years[-1]}.",
    )
    data = pd.concat([tested, surging], keys=["topic", "work"], names=["kind"]).reset_index(0)
    return Content(data, finding, entries=entries)


def _topic(row: Row) -> Entry:
    earlier, later = percent(row["share_earlier"]), percent(row["share_later"])
    shares = f"A topic with {earlier} of new works, then {later}"
    return _change(short(row["name"], LONGEST_NAME), row, shares)


def _work(study: Study, row: Row) -> Entry:
    counts = f"{counted(row['cited_earlier'], 'citation')}, then {row['cited_later']:,.0f}"
    if pd.notna(row["expected_later"]):
        counts += f", where its age would give {row['expected_later']:,.0f}"
    return _change(titled(study, row), row, counts)


def _change(name: str, row: Row, halves: str) -> Entry:
    change = f"{percent_change(row['change'], decimals=0)} a year"
    return Entry(name, change, abs(row["change"]), halves, row["trend"])
