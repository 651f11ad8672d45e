"""Is a corpus regrown in new places with its own citation radius? See docs/evaluation.md.

Each radius is measured as a user would measure it, in a fit of that corpus. The figures are the
regrown radius over the corpus's own, with the fitted kappa and with the matched one.
"""

import argparse

import numpy as np

from benchmarks.corpora import FILES, read_corpus
from citedyn.platform.analysis.radius_matching import (
    drawn_again,
    fitted_radius,
    match_radius,
    mean_radius,
)
from citedyn.platform.analysis.simulation import exponential_volumes
from citedyn.platform.models.ccm import CCM
from citedyn.platform.network import Network


def compare(name: str, corpus: Network, runs: int, new_places: bool) -> None:
    model = CCM().fit(corpus)
    own, fitted = mean_radius(corpus, model.arrays["ccm_embedding"]), model.parameters["kappa"]
    results = []
    for kappa in (fitted, match_radius(model, corpus, new_places).kappa):
        drawn = (drawn_again(model, corpus, kappa, seed, new_places) for seed in range(runs))
        ratios = [fitted_radius(network, model) / own for network in drawn]
        results.append(f"kappa {kappa:4.1f} gives {np.round(ratios, 2)}")
    print(f"{name:22} radius {own:.3f}; {'; '.join(results)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=FILES, action="append", default=[])
    parser.add_argument("--kappa", type=float, nargs="*", default=[8, 12, 16])
    parser.add_argument("--seed", type=int, nargs="+", default=[21, 22, 23])
    parser.add_argument("--publications", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--fitted-places", action="store_true")
    options = parser.parse_args()
    for kappa in options.kappa:
        for seed in options.seed:
            volumes = exponential_volumes({"publications": options.publications}, seed)
            corpus = CCM().grow(volumes, seed, kappa=kappa)
            compare(
                f"kappa {kappa:g}, seed {seed}", corpus, options.runs, not options.fitted_places
            )
    for name in options.corpus:
        compare(name, read_corpus(name)[0], options.runs, not options.fitted_places)


if __name__ == "__main__":
    main()
