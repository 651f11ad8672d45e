"""CCM simulation on a generated corpus: speed, and the agreement of pooled with exact.

    python -m benchmarks.simulation                           the last year at 200,000
    python -m benchmarks.simulation --publications 2000000    the same at 2 million
    python -m benchmarks.simulation --agreement               whole runs, exact and pooled

Exact sampling and the baseline are timed on a sample of the year's publications.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from benchmarks.generated import generate
from benchmarks.harness import seconds
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.sampler import Sampler
from citedyn.platform.models.device import choose_device, product_type
from citedyn.platform.network import Network
from citedyn.platform.stats.measures import beauty
from citedyn.platform.stats.yearly import YearlyCitations

SAMPLED_SCORES = 2 * 10**9
BASELINE_SCORES_AT_ONCE = 2**22
BEAUTY_THRESHOLD = 30


def gumbel_top_k(
    vectors: torch.Tensor, weights: np.ndarray, kappa: float, citing: np.ndarray, wanted: np.ndarray
) -> list[torch.Tensor]:
    """The usual way: score every candidate, add Gumbel noise, and keep the best."""
    prior, lists = torch.as_tensor(np.log(weights)).to(vectors), []
    step = max(BASELINE_SCORES_AT_ONCE // len(weights), 32)
    for start in range(0, len(citing), step):
        rows, counts = citing[start : start + step], wanted[start : start + step]
        scores = torch.addmm(prior, vectors[rows], vectors.T, alpha=kappa)
        scores -= torch.rand_like(scores).log_().neg_().log_()
        scores[np.arange(len(rows)), rows] = -torch.inf
        best = scores.topk(counts.max()).indices.cpu()
        lists += [row[:count] for row, count in zip(best, counts, strict=True)]
    return lists


def speed(model: CCM, corpus: Network) -> None:
    device, kappa = choose_device(), model.parameters["kappa"]
    vectors = torch.as_tensor(model.arrays["ccm_embedding"], device=device)
    earlier = corpus.cited[: corpus.citation_count_by(corpus.last_year - 1)]
    weights = (np.bincount(earlier, minlength=corpus.size) + model.c0) * model.arrays["ccm_fitness"]
    year = np.flatnonzero((corpus.years == corpus.last_year) & (corpus.references > 0))
    sample = year[: SAMPLED_SCORES // corpus.size]
    print(f"Seconds for one year of {len(year):,} citing publications among {corpus.size:,}")

    def ours(citing: np.ndarray, pool: int | None, precision: str) -> float:
        sampler = Sampler(vectors, kappa, pool, product_type(precision, device), seed=0)
        taken = seconds(lambda: sampler.cite(weights, citing, corpus.references[citing]))
        return taken * len(year) / len(citing)

    few = sample[: len(sample) // 4]
    dense = seconds(lambda: gumbel_top_k(vectors, weights, kappa, few, corpus.references[few]))
    dense *= len(year) / len(few)
    print(f"  dense Gumbel top-k: {dense:.2f}")
    for precision in ("auto", "float32"):
        exact, pooled = ours(sample, None, precision), ours(year, model.pool, precision)
        print(
            f"  precision {precision}: exact {exact:.2f}, pooled {pooled:.2f}\n"
            f"    exact is {dense / exact:.1f} times faster than Gumbel (target 5 at 200,000)\n"
            f"    pooled is {dense / pooled:.1f} times faster than Gumbel, and "
            f"{exact / pooled:.1f} times faster than exact (target 20 at 2 million)"
        )


def shape(corpus: Network) -> dict[str, float]:
    adjacency = corpus.adjacency(np.int32)
    together = (adjacency.T @ adjacency).tocoo()
    counts = together.data[together.row < together.col].astype(float)
    return {
        "standard deviation of citations": corpus.citations.std(),
        "pairs co-cited more than once": np.sum(counts > 1),
        "pairs of works that co-cite a pair": np.sum(counts * (counts - 1) / 2),
        f"beauties, B > {BEAUTY_THRESHOLD}": np.sum(
            beauty(YearlyCitations.of(corpus)) > BEAUTY_THRESHOLD
        ),
    }


def agreement(model: CCM, corpus: Network, runs: int) -> None:
    shapes = []
    for first_seed, pool in ((0, None), (runs, model.pool)):
        variant = replace(model, pool=pool)
        variant.parameters, variant.arrays = model.parameters, model.arrays
        seeds = range(first_seed, first_seed + runs)
        shapes.append(pd.DataFrame(shape(variant.regrow(corpus, seed)) for seed in seeds))
    exact, pooled = shapes
    table = {
        "exact": exact.mean(),
        "pooled": pooled.mean(),
        "difference % (target 5)": 100 * (pooled.mean() / exact.mean() - 1),
        "range of exact runs %": 100 * (exact.max() - exact.min()) / exact.mean(),
    }
    print(pd.DataFrame(table).round(2).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--publications", type=int, default=200_000)
    parser.add_argument("--agreement", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="of each kind, for --agreement")
    arguments = parser.parse_args()
    generated = generate(arguments.publications, arguments.publications * 15 // 2)
    fitted = CCM().fit(generated)
    if arguments.agreement:
        agreement(fitted, generated, arguments.runs)
    else:
        speed(fitted, generated)
