"""Every feature of a stored corpus, as a command, a function call and any library query."""

from pathlib import Path
from typing import Any, NamedTuple

MODELS = ("ccm", "ltcm", "hawkes")
_NAMING_OPTIONS = ("model", "by", "network", "kind")


class Feature(NamedTuple):
    """`options` are the function's keywords and the command's options alike."""

    function: str
    arguments: tuple[Any, ...]
    options: dict[str, Any] = {}  # noqa: RUF012
    cypher: tuple[str, dict[str, Any]] | None = None
    subject: str = ""

    @property
    def name(self) -> str:
        chosen = (self.options.get(name) for name in _NAMING_OPTIONS)
        return " ".join(filter(None, [self.function, *chosen, self.subject]))

    @property
    def command(self) -> list[str]:
        flags = [word for name, value in self.options.items() for word in (f"--{name}", value)]
        return [self.function.replace("_", "-"), *map(str, (*self.arguments, *flags))]


class Examples(NamedTuple):
    """A well cited work, a word of its title, the most cited work, and a year to cut at."""

    work: str
    word: str
    hub: str
    cutoff: int


def main_job(corpus: str, files: tuple[Path, Path], folder: Path, horizon: int) -> list[Feature]:
    return [
        Feature("load", ("table", *files), {"corpus": corpus}),
        Feature("stats", (corpus,)),
        *(Feature("fit", (corpus,), {"model": model}) for model in MODELS),
        Feature("forecast", (corpus,), {"years": horizon, "out": folder / "forecast.parquet"}),
        Feature("report", (corpus,), {"out": folder / "report.html"}),
    ]


def look_ups(corpus: str, examples: Examples) -> list[Feature]:
    id_, word, hub, _ = examples
    one, years = {"id": id_}, {"since": None, "until": None}
    ranked = {"exclude": [], "limit": 20}
    step = {"ids": [id_], "seen": [id_], "direction": "both", "limit": 50, **years}
    words = {"text": word, "lucene": f'"{word}"', "pool": 500, "limit": 20}
    return [
        Feature("top", (corpus,), cypher=("top", {"by": "citations", **ranked, **years})),
        Feature("show", (corpus, id_), cypher=("show", one)),
        Feature("search", (corpus, word), cypher=("search", words)),
        Feature("neighbours", (corpus, id_), cypher=("neighbours", step)),
        Feature("similar", (corpus, id_), cypher=("similar", {**one, "pool": 300, "limit": 10})),
        Feature("beauties", (corpus,), cypher=("beauties", ranked)),
        Feature("cocited", (corpus, id_), cypher=("cocited", {**one, **ranked})),
        Feature("coupled", (corpus, id_), cypher=("coupled", {**one, **ranked})),
        *(
            Feature(name, (corpus, hub), subject="hub")
            for name in ("show", "neighbours", "cocited")
        ),
        Feature("corpora", ()),
        Feature("fits", (corpus,)),
        Feature("coverage", (corpus,)),
        Feature("bloom", ()),
    ]


def readings(corpus: str, examples: Examples, folder: Path, kinds: list[str]) -> list[Feature]:
    """They read the whole corpus, or what it has saved. `kinds` are those of its groups."""
    table, network = {"out": folder / "table.parquet"}, {"out": folder / "network.net"}
    return [
        *(Feature("groups", (corpus,), {"by": kind, "limit": 20}) for kind in kinds),
        Feature("topics", (corpus,)),
        *(Feature("trends", (corpus,), {"by": by}) for by in ("topic", "work")),
        Feature("outside", (corpus,)),
        Feature("pattern", (corpus, "aging")),
        Feature("main_path", (corpus,)),
        *(Feature(name, (corpus,), subject="all") for name in ("cocited", "coupled")),
        Feature("suggest", (corpus, examples.work)),
        Feature("prospects", (corpus,)),
        Feature("forecast", (corpus, examples.work), subject="one"),
        Feature("same_fitness", (corpus, examples.work, examples.hub)),
        Feature("export", (corpus,), table),
        Feature("export", (corpus,), {"network": "cocitation", "top": 1000, **network}),
    ]


def analyses(corpus: str, examples: Examples, horizon: int, kinds: list[str]) -> list[Feature]:
    """They fit or simulate something of their own."""
    by_venue = [
        Feature("impact_factor", (corpus,)),
        Feature("prospects", (corpus,), {"by": "venue"}),
    ]
    return [
        Feature("measures", (corpus,)),
        Feature("breakthroughs", (corpus,)),
        Feature("timeliness", (corpus,)),
        Feature("simulate", (corpus,), {"model": "ltcm"}),
        Feature("simulate", (corpus,), {"model": "ccm"}),
        Feature("backtest", (corpus,), {"until": examples.cutoff, "years": horizon}),
        *by_venue * ("venue" in kinds),
    ]
