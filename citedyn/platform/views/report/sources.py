"""Panels on the graph of ref-sources (Zhang et al. 2024)."""

import numpy as np
import pandas as pd

from citedyn.platform.stats.source_graph import ALL_TOPICS, surest_origin
from citedyn.platform.views.report.charts.plot import Note, Plot
from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import (
    DOTTED,
    GREY,
    INK,
    PALETTE,
    Style,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, named, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import listed

_TOPICS, _VENUES, _HUBS = 4, 8, 5
_COLOURS = (INK, *PALETTE)
_COUNTED = {
    "source_citations": "The counts are the publisher's; a reference without one is left out.",
    "within_corpus": "Citations are counted within this corpus.",
}
_GRAPHS = {"sources": "Ref-sources", "citations": "Citations"}


def _table(study: Study, name: str, lacking: str = "") -> tuple[pd.DataFrame, str]:
    """The rows of the surest origin, and a sentence that says which that is."""
    require(study.sources, "The corpus has no ref-sources.")
    origin = surest_origin(study.sources["origins"]["origin"])
    table = study.sources.get(name, pd.DataFrame())
    table = table[table["origin"] == origin] if "origin" in table else table
    require(len(table), lacking)
    credit = ", from PST-Bench (Zhang et al. 2024)" if study.queries.corpus.origin == "pst" else ""
    return table, f"Links of origin “{origin}”{credit}."


def _by_topic(study: Study, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """All topics together, and the largest known ones."""
    topics = _table(study, "topics")[0]["topic"]
    chosen = [ALL_TOPICS, *topics[topics != "unknown"][:_TOPICS]]
    rows = {short(topic, 28): table[table["topic"] == topic] for topic in chosen}
    return {name.lstrip("_"): part for name, part in rows.items() if len(part)}


def _graphs(study: Study) -> Content:
    table, origin = _table(study, "components", "The server has no GDS to find components.")
    hubs = study.sources["hubs"]
    shown = {
        "Graph": table["graph"].map(_GRAPHS),
        "Publications": table["publications"],
        "Links": table["links"],
        "Components": table["components"],
        "In the largest": table["largest_share"].map("{:.0%}".format),
        "Hubs": [
            "; ".join(map(named, hubs[hubs["graph"] == graph][:_HUBS].to_dict("records")))
            for graph in table["graph"]
        ],
    }
    return Content(table, origin, shown=pd.DataFrame(shown))


def _per_paper(study: Study) -> Content:
    table, origin = _table(study, "sources_per_paper")
    plot = Plot(Axis("Ref-sources of a paper", whole=True), Axis("Papers", whole=True))
    plot.bars(table["sources"], table["papers"], 0.8, Style())
    single = table["papers"][table["sources"] == 1].sum() / table["papers"].sum()
    finding = f"Of the papers that have ref-sources, {single:.0%} have just one."
    return Content(table, sentences(finding, origin), [plot])


def _frequency(study: Study) -> Content:
    table, origin = _table(study, "times_a_source")
    plot = Plot(Axis("Papers inspired", log=True), Axis("Ref-sources", log=True))
    plot.dots(table["times"], table["sources"], Style(size=5))
    once = table["sources"][table["times"] == 1].sum() / table["sources"].sum()
    finding = f"{once:.0%} inspire one paper, and the greatest inspires {table['times'].max():,}."
    return Content(table, sentences(finding, origin), [plot])


def _concentration(study: Study) -> Content:
    table, origin = _table(study, "concentration")
    plot = Plot(Axis("Most used ref-sources, in %"), Axis("Links that lead to them, in %"))
    plot.line(100 * table["share_of_sources"], 100 * table["share_of_links"], Style(name="Real"))
    plot.line([0, 100], [0, 100], Style(GREY, "If all were used equally", dash=DOTTED))
    fifth = table["share_of_links"][table["share_of_sources"] >= 0.2].iloc[0]
    return Content(table, sentences(f"The top fifth take {fifth:.0%} of links.", origin), [plot])


def _year_gaps(study: Study) -> Content:
    table, origin = _table(study, "year_gaps", "No paper and its ref-source both have a year.")
    topics, overall = _by_topic(study, table), table[table["topic"] == ALL_TOPICS]
    gaps, width = pd.Index(overall["gap"]), 0.8 / len(topics)
    plot = Plot(Axis("Years from the source to the paper", names=[*gaps]), Axis("Links, in %"))
    for place, (name, rows) in enumerate(topics.items()):
        x = gaps.get_indexer(rows["gap"]) + (place + 0.5) * width - 0.4
        plot.bars(x, 100 * rows["share"], width, Style(_COLOURS[place], name))
    # The bands differ in width, so the fullest is not the commonest gap.
    bands = [f"{row.gap} years for {row.share:.0%}" for row in overall.itertuples()]
    finding = f"The gap is {listed(bands)} of links."
    return Content(table, sentences(finding, origin), [plot])


def _citation_rank(study: Study) -> Content:
    table, origin = _table(study, "citation_rank", "No paper cites its ref-source.")
    x, y = (
        Axis("Rank by citations among references", log=True),
        Axis("Papers up to it, in %", from_zero=True),
    )
    plot = Plot(x, y)
    for place, (name, rows) in enumerate(_by_topic(study, table).items()):
        ranks, shares = rows["rank"].to_numpy(), 100 * rows["cumulative_share"].to_numpy()
        steps = np.append(ranks.repeat(2)[1:], ranks[-1]), shares.repeat(2)
        plot.line(*steps, Style(_COLOURS[place], name, 1.1 if place else 2.2))
    first = table["cumulative_share"][(table["topic"] == ALL_TOPICS) & (table["rank"] == 1)].sum()
    plot.dots(1, 100 * first, Style(INK, f"The most cited reference: {first:.0%}", 7))
    finding = (
        f"For {first:.0%} of the papers that cite a ref-source, it is their most cited reference, "
        "or one of two that tie."
    )
    return Content(table, sentences(finding, _COUNTED[table["counted"].iloc[0]], origin), [plot])


def _venues(study: Study) -> Content:
    table, origin = _table(study, "venue_influence", "No paper and its source both have a venue.")
    ends = [table.groupby(end)["links"].sum() for end in ("venue", "source_venue")]
    venues = ends[0].add(ends[1], fill_value=0).nlargest(_VENUES).index
    links = table.pivot_table("links", "venue", "source_venue", "sum")
    links = links.reindex(index=venues, columns=venues).fillna(0).to_numpy()
    numbers = [str(number) for number in range(1, len(venues) + 1)]
    names = [f"{short(venue, 13)} {n}" for venue, n in zip(venues, numbers, strict=True)]
    x = Axis("Venue of the source, by number", names=numbers)
    plot = Plot(x, Axis("Venue of the paper", names=names))
    for row, column in np.argwhere(links):
        shade = Style(opacity=0.08 + 0.52 * links[row, column] / links.max())
        plot.boxes((column - 0.48, column + 0.48), (row - 0.48, row + 0.48), shade)
        plot.notes.append(Note(column, row, f"{links[row, column]:.0f}"))
    finding = f"{table['links'].sum():,} links have a venue at both ends."
    return Content(table, sentences(finding, origin), [plot])


SECTION = Section(
    "sources",
    "Ref-sources",
    "A ref-source is a reference that a paper's main idea comes from. The panels follow "
    "Zhang et al. (2024).",
    [
        Panel(
            "source-graph",
            "Beside the citation graph",
            "How the two graphs hang together, and their most linked works.",
            _graphs,
            wide=True,
        ),
        Panel("sources-per-paper", "Sources per paper", "How many a paper has.", _per_paper),
        Panel("source-frequency", "Papers per source", "How many each inspires.", _frequency),
        Panel(
            "source-concentration",
            "Concentration",
            "The further above the diagonal, the more a few sources dominate.",
            _concentration,
        ),
        Panel("source-gaps", "Time to inspire", "How soon a source is built upon.", _year_gaps),
        Panel(
            "source-rank",
            "Is the source the most cited reference?",
            "Where a paper's best-known source stands, by citations.",
            _citation_rank,
        ),
        Panel("source-venues", "Between venues", "Which venues inspire which.", _venues),
    ],
    applies=lambda study: bool(study.sources),
)
