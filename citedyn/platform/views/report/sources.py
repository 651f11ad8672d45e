"""Panels on the graph of ref-sources (Zhang et al. 2024)."""

import pandas as pd

from citedyn.platform.stats.source_graph import ALL_TOPICS
from citedyn.platform.views.report.drawing import (
    BLUE,
    GREY,
    INK,
    Style,
    dots,
    label,
    new_figure,
    new_plot,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.patterns import named
from citedyn.platform.views.report.study import Study, require
from citedyn.platform.views.report.verdicts import listed

_TOPICS, _VENUES, _HUBS = 4, 8, 5
_COUNTED = {
    "source_citations": "The counts are the publisher's; a reference without one is left out.",
    "within_corpus": "Citations are counted within this corpus.",
}
_GRAPHS = {"sources": "Ref-sources", "citations": "Citations"}


def _table(study: Study, name: str, lacking: str = "") -> tuple[pd.DataFrame, str]:
    """The rows of the surest origin, and a sentence that says which that is."""
    require(study.sources, "The corpus has no ref-sources.")
    origin = min(study.sources["origins"]["origin"], key=["annotated", "rule", "predicted"].index)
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
    figure, axes = new_plot("Ref-sources of a paper", "Papers")
    axes.bar(table["sources"], table["papers"], color=BLUE)
    single = table["papers"][table["sources"] == 1].sum() / table["papers"].sum()
    finding = f"Of the papers that have ref-sources, {single:.0%} have just one."
    return Content(table, sentences(finding, origin), figure)


def _frequency(study: Study) -> Content:
    table, origin = _table(study, "times_a_source")
    figure, axes = new_plot("Papers inspired", "Ref-sources", log="xy")
    axes.plot(table["times"], table["sources"], **dots(markersize=6))
    once = table["sources"][table["times"] == 1].sum() / table["sources"].sum()
    finding = f"{once:.0%} inspire one paper, and the greatest inspires {table['times'].max():,}."
    return Content(table, sentences(finding, origin), figure)


def _concentration(study: Study) -> Content:
    table, origin = _table(study, "concentration")
    figure, axes = new_plot("Most used ref-sources, in %", "Links that lead to them, in %")
    axes.plot(100 * table["share_of_sources"], 100 * table["share_of_links"], label="Real")
    axes.plot([0, 100], [0, 100], ":", color=GREY, label="If all were used equally")
    axes.legend(loc="lower right")
    fifth = table["share_of_links"][table["share_of_sources"] >= 0.2].iloc[0]
    return Content(table, sentences(f"The top fifth take {fifth:.0%} of links.", origin), figure)


def _year_gaps(study: Study) -> Content:
    table, origin = _table(study, "year_gaps", "No paper and its ref-source both have a year.")
    figure, axes = new_plot("Years from the source to the paper", "Links, in %")
    topics, overall = _by_topic(study, table), table[table["topic"] == ALL_TOPICS]
    gaps, width = pd.Index(overall["gap"]), 0.8 / len(topics)
    for place, (name, rows) in enumerate(topics.items()):
        x = gaps.get_indexer(rows["gap"]) + (place + 0.5) * width - 0.4
        axes.bar(x, 100 * rows["share"], width, label=name, color=None if place else INK)
    axes.set_xticks(range(len(gaps)), gaps)
    axes.legend(title="Topic")
    # The bands differ in width, so the fullest is not the commonest gap.
    bands = [f"{row.gap} years for {row.share:.0%}" for row in overall.itertuples()]
    finding = f"The gap is {listed(bands)} of links."
    return Content(table, sentences(finding, origin), figure)


def _citation_rank(study: Study) -> Content:
    table, origin = _table(study, "citation_rank", "No paper cites its ref-source.")
    figure, axes = new_plot("Rank by citations among the references", "Papers up to it, in %")
    for place, (name, rows) in enumerate(_by_topic(study, table).items()):
        style: Style = {} if place else {"color": INK, "linewidth": 2.6}
        x, y = [0, *rows["rank"]], [0, *(100 * rows["cumulative_share"])]
        axes.step(x, y, where="post", label=name, **style)
    axes.legend(title="Topic", loc="lower right")
    first = table["cumulative_share"][(table["topic"] == ALL_TOPICS) & (table["rank"] == 1)].sum()
    finding = (
        f"For {first:.0%} of the papers that cite a ref-source, it is their most cited reference, "
        "or one of two that tie."
    )
    return Content(table, sentences(finding, _COUNTED[table["counted"].iloc[0]], origin), figure)


def _venues(study: Study) -> Content:
    table, origin = _table(study, "venue_influence", "No paper and its source both have a venue.")
    rows, columns = (
        table.groupby(end)["links"].sum().nlargest(_VENUES).index
        for end in ("venue", "source_venue")
    )
    links = table.pivot_table("links", "venue", "source_venue", "sum", fill_value=0)
    links = links.loc[rows, columns]
    figure = new_figure(height=4.2)
    axes = label(figure.add_subplot(), "Venue of the source", "Venue of the paper")
    image = axes.pcolormesh(links.to_numpy(), cmap="Blues", vmin=0, edgecolors="white")
    axes.set_xticks([i + 0.5 for i in range(len(columns))], [short(v, 14) for v in columns])
    axes.set_yticks([i + 0.5 for i in range(len(rows))], [short(v, 14) for v in rows])
    axes.tick_params("x", labelrotation=90)
    axes.invert_yaxis()
    axes.grid(False)
    figure.colorbar(image, label="Links")
    finding = f"{table['links'].sum():,} links have a venue at both ends."
    return Content(table, sentences(finding, origin), figure)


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
