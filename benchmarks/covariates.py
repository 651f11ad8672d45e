"""What the default forecaster gains from a corpus's other data, and from an unfinished year.

python -m benchmarks.covariates [accuracy] [development] [unfinished] [scale]

On citations alone it has release 0.1's means, number for number, so that is the baseline.
"""

import argparse
import resource
import warnings
from dataclasses import replace
from functools import cache
from itertools import cycle
from time import process_time

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.stats import sem

import citedyn
from benchmarks.corpora import DATA, FILES
from benchmarks.forecasting import CUTOFFS
from benchmarks.generated import generate
from citedyn.platform.analysis.covariates import read_covariates
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import decide_coverage
from citedyn.platform.forecast.backtest import PROTOCOLS, focal
from citedyn.platform.forecast.covariates import Covariates
from citedyn.platform.forecast.learned import learn
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.timeline import cut_short
from citedyn.platform.metadata import TableMetadata
from citedyn.platform.models.distributions import Counts
from citedyn.platform.models.prediction import new_citations
from citedyn.platform.network import distinct, pair, unpair
from citedyn.platform.outside import Outside
from citedyn.platform.selection import Selection

Cutoffs = dict[str, list[tuple[int, int]]]
SCORED: Cutoffs = {"archaeology": [(2010, 5), (2013, 5), (2016, 5)], **CUTOFFS}
DEVELOPMENT: Cutoffs = {
    "archaeology": [(year, 5) for year in (2009, 2011, 2012, 2014, 2015, 2017, 2018)],
    "scotus": [(1960, 15), (1970, 15), (1990, 10)],
    "vis": [(2002, 8), (2004, 8), (2006, 6), (2008, 6), (2009, 5), (2011, 4)],
}
# Only hepth, which has no others, is cut in years that had a part in the design.
CUT_SHORT = {
    "archaeology": (2011, 2013, 2016, 2017, 2019, 2021),
    "scotus": (1950, 1960, 1970, 1975, 1983, 1991),
    "hepth": (1998, 1999, 2000),
    "vis": (2004, 2005, 2008, 2009, 2011, 2012),
}
SHARES, YEARS = (0.25, 0.5, 0.75), 3


@cache
def selection_of(name: str) -> Selection:
    paths = FILES.get(name) or (DATA / "exports/wos/archaeology.tar.xz",)
    return Selection.of(citedyn.read(*paths))


def judged(total: Counts, came: np.ndarray) -> dict[str, np.ndarray]:
    error = log_error(total.summary(0.8)[1], came)
    return {"error": error, "held": coverage(total, came, 0.8), "mean": total.mean, "came": came}


def compared(rows: pd.DataFrame) -> pd.Series:
    """The standard error is by publication, since cutoffs share some."""
    gain = rows["error"] - rows["before"]
    by_publication = (gain - gain.mean()).groupby(rows["row"]).sum()
    return pd.Series(
        {
            "scored": len(rows),
            "before": rows["before"].mean(),
            "error": rows["error"].mean(),
            "difference": gain.mean(),
            "standard error": sem(by_publication) * len(by_publication) / len(rows),
            "change %": 100 * gain.mean() / rows["before"].mean(),
            "held": rows["held"].mean(),
            "came / forecast": rows["came"].sum() / rows["mean"].sum(),
        }
    )


def show(rows: pd.DataFrame, *groupings: list[str]) -> None:
    for by in groupings:
        print(f"\n{rows.groupby(by, sort=False).apply(compared).round(3).to_string()}")


def accuracy(cutoffs: Cutoffs = SCORED) -> None:
    parts = []
    for name, until, years in ((key, *each) for key in cutoffs for each in cutoffs[key]):
        outlook = Outlook(selection_of(name), until, years)
        task, came = outlook.task, new_citations(outlook.selection.network, until, years).sum(1)
        before, after = learn(replace(task, reader=None)), learn(task)
        scored = {f"age {age}": np.flatnonzero(task.past.years == until - age) for age in (0, 1)}
        for who, rows in (scored | {"focal": focal(task, PROTOCOLS["standard"])}).items():
            old, new = (judged(each(rows).total.last(), came[rows]) for each in (before, after))
            labels = {"corpus": name, "cutoff": until, "who": who, "row": rows}
            parts.append(pd.DataFrame(labels | new | {"before": old["error"]}))
    show(pd.concat(parts), ["corpus", "cutoff", "who"], ["corpus", "who"])


def cut_in(name: str, year: int, share: float) -> tuple[Task, np.ndarray]:
    """A task from part of the way into a complete year, and its rows in the whole corpus.

    The year's publications come by date, or else by id; those of vis come all at once.
    """
    selection = selection_of(name).until(year)
    network, (traits, season) = selection.network, vars(read_covariates(selection, None)).values()
    start, rng = network.size_by(year - 1), np.random.default_rng(year)
    arrival = rng.random(network.size) if name == "vis" else np.arange(network.size)
    if season is not None:
        arrival = np.where(np.isnan(season), rng.random(network.size), season)
    order = start + np.argsort(arrival[start:], kind="stable")
    newcomers = np.sort(order[: round(share * len(order))])
    rows = np.append(np.arange(start), newcomers)
    traits = {kind: each[rows] for kind, each in traits.items()}
    covariates = Covariates(traits, None if season is None else season[rows])
    begun = replace(cut_short(network, start, newcomers), partial_year=year)
    return Task.of(begun, None, YEARS, reader=lambda: covariates), rows


def unfinished() -> None:
    """Beside the forecast that ignores the year; for its own publications, last year's median."""
    parts = []
    years = [(name, year) for name in CUT_SHORT for year in CUT_SHORT[name]]
    for (name, year), share in zip(years, cycle(SHARES)):
        (task, whole_rows), whole = cut_in(name, year, share), selection_of(name).network
        lead = whole.citation_years - year
        came = [
            np.bincount(whole.cited[(lead >= 0) & (lead <= h)], minlength=whole.size)
            for h in (0, YEARS - 1)
        ]
        past, rows = task.past, np.arange(task.past.size_by(year - 11), task.known.size)
        is_old = rows < past.size
        new, old = (
            learn(task)(rows).total,
            learn(replace(task, unfinished=None))(rows[is_old]).total,
        )
        last_years = whole.years == year - 1
        for span, (column, actual) in {1: (0, came[0]), YEARS: (-1, came[1])}.items():
            early = (lead >= -1) & (lead <= span - 2)
            typical = np.median(np.bincount(whole.cited[early], minlength=whole.size)[last_years])
            before = np.append(old.summary(0.8)[1][:, column], np.full((~is_old).sum(), typical))
            total = type(new)(*(part[:, column] for part in vars(new).values()))
            actual = actual[whole_rows[rows]]
            labels = {"corpus": name, "years": span, "who": np.where(is_old, "older", "own")}
            labels |= {"row": whole_rows[rows], "before": log_error(before, actual)}
            parts.append(pd.DataFrame(labels | judged(total, actual)))
    show(pd.concat(parts), ["corpus", "who", "years"])


def generated_corpus(size: int) -> Corpus:
    """With four authors, a venue, eight words and twelve outside references a publication."""
    network, rng = generate(size, round(7.5 * size), 0), np.random.default_rng(0)

    def skewed(each: int, kinds: int) -> np.ndarray:
        return (kinds * rng.random(each * size) ** 3).astype(np.int32)

    def lists(stem: str, each: int, kinds: int) -> pa.Array:
        letters = str.maketrans("0123456789", "abcdefghij")
        names = pa.array([stem.format(str(n).translate(letters)) for n in range(kinds)])
        starts = np.arange(0, each * size + 1, each, dtype=np.int32)
        return pa.ListArray.from_arrays(starts, names.take(skewed(each, kinds)))

    ids = pa.array(np.arange(10**8, 10**8 + size)).cast(pa.string())
    table = {
        "id": ids,
        "date": pa.nulls(size, pa.string()),
        "title": pa.compute.binary_join(lists("word{}", 8, size // 20), " "),
        "venue": lists("Venue {}", 1, size // 1000).flatten(),
        "authors": lists("Name{}, A.", 4, size // 2),
    }
    references = unpair(distinct(pair(np.arange(size).repeat(12), skewed(12, size))))
    works = TableMetadata(pa.table({"title": table["date"]}))
    return Corpus(
        *(ids, network.years, network.citing, network.cited, decide_coverage(network.years)),
        TableMetadata(pa.table(table)),
        Outside(ids, network.years, *references, works),
    )


def scale(size: int = 2_000_000) -> None:
    task, times = Outlook(Selection.of(generated_corpus(size)), None, 10).task, {}
    steps = {
        "learning from citations alone": lambda: learn(replace(task, reader=None)),
        "reading the covariates": task.reader,
        "learning with them": lambda: learn(task),
    }
    for name, step in steps.items():
        start = process_time()
        step()
        times[name] = process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{size:,} publications, {name}: {times[name]:.0f} CPU s, peak {peak:.1f} GB")


if __name__ == "__main__":
    warnings.simplefilter("ignore", citedyn.CitedynWarning)
    parts = {"accuracy": accuracy, "development": lambda: accuracy(DEVELOPMENT)}
    parts |= {"unfinished": unfinished, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}")
    for part in parser.parse_args().parts or ["accuracy", "unfinished"]:
        parts[part]()
