"""The report's first page: plain answers to a newcomer's questions."""

from functools import partial

from citedyn.platform.views.report.findings import field, leaders, outlook
from citedyn.platform.views.report.panel import Panel, Section

SECTION = Section(
    "findings",
    "Findings",
    "Citations are counted within the corpus, so they are fewer than a publisher's counts.",
    [
        Panel(
            "topics",
            "What it is made of",
            "A topic is a group of works that cite each other. It is named by their words, or else "
            "by its leading works.",
            field.topics,
        ),
        Panel(
            "rising",
            "What is rising",
            "Each line compares the two halves of those years. Only changes beyond chance are "
            "listed, and one in twenty may still be luck.",
            field.rising,
        ),
        Panel(
            "most-cited",
            "Leading works",
            "Older works have had longer to be cited.",
            leaders.works,
        ),
        Panel(
            "authors",
            "Leading authors",
            "Names are matched automatically, so namesakes may be joined or one person split.",
            partial(leaders.groups, "author"),
        ),
        Panel(
            "venues",
            "Leading venues",
            "The average is that of works of the same year and subject.",
            partial(leaders.groups, "venue"),
        ),
        Panel(
            "outside",
            "What it builds on",
            "An outside work is one that the corpus does not hold, and cites twice or more.",
            leaders.outside,
        ),
        Panel(
            "overlooked",
            "What was overlooked",
            "Ranked by the beauty coefficient B, which grows with the wait and the later peak. "
            "Citation by boilerplate can give one too.",
            outlook.overlooked,
        ),
        Panel(
            "prospects",
            "What will be cited",
            "The middle forecast of new citations, ranked by the number expected.",
            outlook.prospects,
        ),
        Panel(
            "record",
            "How far to trust the forecast",
            "A miss is the ratio of forecast and outcome, each plus one, as a geometric mean.",
            outlook.record,
        ),
    ],
    plain=True,
)
