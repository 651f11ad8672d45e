"""Which model reproduces sleeping beauties and recency? See docs/evaluation.md.

Each model is fitted to the whole corpus and draws its citations again. The rows `CCM, new places`
keep only the fitted global parameters, so nothing of a single publication's history reaches them.
"""

import argparse
from dataclasses import replace

import pandas as pd

from benchmarks.corpora import FILES, read_corpus
from citedyn.platform.analysis.radius_matching import drawn_again, match_radius
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ltcm import LTCM
from citedyn.platform.models.pam import PAM
from citedyn.platform.stats.comparison import Comparison


def placing(fitted: CCM, placement: str) -> CCM:
    model = replace(fitted, placement=placement)
    model.parameters, model.arrays = fitted.parameters, fitted.arrays
    return model


def compare(name: str, runs: int) -> None:
    corpus, _ = read_corpus(name)
    ccm = CCM().fit(corpus)
    models = {"CCM": ccm, "LTCM": LTCM().fit(corpus), "PAM": PAM().fit(corpus)}
    placed = [placing(ccm, placement) for placement in ("recent", "uniform")]
    kappas = [match_radius(model, corpus).kappa for model in placed]
    scores = []
    for seed in range(runs):
        simulated = {label: model.regrow(corpus, seed) for label, model in models.items()}
        for model, kappa in zip(placed, kappas, strict=True):
            label = f"CCM, new places, {model.placement}, kappa {kappa:.1f}"
            simulated[label] = drawn_again(model, corpus, kappa, seed)
        comparison = Comparison.of(corpus, simulated)
        greatest = {label: m.coefficients.max() for label, m in comparison.measured.items()}
        scores.append(comparison.scores().astype(float).assign(greatest=pd.Series(greatest)))
    together = pd.concat(scores).groupby(level=0, sort=False)
    print(f"{name}: B above {comparison.beauty_threshold:.1f}, aging at {comparison.aging_level}")
    print(together.mean().round(2).to_string(), "\nStandard deviation:")
    print(together.std().round(2).to_string(), "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=FILES, action="append")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for name in options.corpus or ("scotus", "hepth"):
        compare(name, options.runs)


if __name__ == "__main__":
    main()
