"""Breakthroughs: false discoveries and power on simulations, and the counts on real corpora.

python -m benchmarks.breakthroughs
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.corpora import FILES, read_corpus
from citedyn.platform.forecast.surges import SURGE_HISTORY, early_surges
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.network import Network, Volumes

YEARS, EACH = 10, 500
RATE = 0.05
# Ordinary spreads of fitness, each with a mean of 1.
SPREADS: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    "gamma 2": lambda rng: rng.gamma(2, 1 / 2, YEARS * EACH),
    "gamma 1": lambda rng: rng.gamma(1, 1, YEARS * EACH),
    "log-normal 0.6": lambda rng: rng.lognormal(-0.18, 0.6, YEARS * EACH),
    "log-normal 1": lambda rng: rng.lognormal(-0.5, 1, YEARS * EACH),
}
_SEEDS = range(100, 140)


def grown_with(fitness: np.ndarray, seed: int = 0) -> Network:
    """A Hawkes simulation in which each publication has the given fitness."""
    elapsed = np.repeat(np.arange(YEARS), EACH)
    lengths = np.random.default_rng(seed).poisson(20 * (1 - np.exp(-(elapsed + 0.1) / 5)))
    model = Hawkes()
    corpus = model.grow(Volumes(2000 + elapsed, lengths), seed)
    model.arrays["hawkes_fitness"] = fitness
    return model.regrow(corpus, seed)


def surges(corpus: Network, venues: np.ndarray | None = None) -> pd.DataFrame:
    start = corpus.size_by(corpus.last_year - SURGE_HISTORY)
    labels = pd.Series(venues).reindex(range(start, corpus.size))
    return early_surges(Hawkes().fit(corpus), corpus, labels, start)


def trial(spread: str, planted: int, fitness: float, seed: int) -> tuple[float, float]:
    """The share of those marked that are ordinary, and the share of the planted that are marked.

    They are planted in the two years before the last.
    """
    rng = np.random.default_rng(seed)
    true, stars = SPREADS[spread](rng), (YEARS - 3) * EACH + rng.permutation(2 * EACH)[:planted]
    true[stars] = fitness
    marked = surges(grown_with(true, seed)).query(f"luck_corrected <= {RATE}").index
    found = marked.isin(stars).sum()
    return (len(marked) - found) / max(len(marked), 1), found / max(planted, 1)


def main() -> None:
    for spread in SPREADS:
        for planted, fitness in ((0, 1), (10, 15), (10, 40)):
            false, found = np.mean([trial(spread, planted, fitness, s) for s in _SEEDS], axis=0)
            print(f"{spread}, {planted} planted at {fitness}: false {false:.1%}, found {found:.0%}")
    for name in FILES:
        corpus, table = read_corpus(name)
        past = corpus.until(corpus.last_complete_year)
        tested = surges(past, table.get("venue"))
        print(
            f"{name} to {past.last_year}: {(tested['luck_corrected'] <= RATE).sum()} marked of "
            f"{len(tested):,}; luck is under 1% for {(tested['luck'] < 0.01).mean():.1%}"
        )


if __name__ == "__main__":
    main()
