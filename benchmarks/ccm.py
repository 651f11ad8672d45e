"""The CCM's held-out likelihood and training time.

    python -m benchmarks.ccm                      scotus and hepth against the paper's recipe
    python -m benchmarks.ccm --sweep 200000       the defaults against other settings

A random 5% of citations is hidden. The score is their mean log-probability under eq. 5, over
all other publications of the citing year or earlier. The fit never sees them.

The recipe is our own rewrite of the paper's. Both sides run in float32 with the same seeds, and
the times are medians. They cover training alone, which is a small part of the `fit` command: not
the start-up, the pull, the fit of the placement or the write-back.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from benchmarks.corpora import read_corpus
from benchmarks.generated import generate
from benchmarks.harness import RUNS
from benchmarks.recipe import EPOCHS, fit_recipe
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.aging import log_aging
from citedyn.platform.models.ccm.training import usual_length
from citedyn.platform.models.device import choose_device
from citedyn.platform.network import Network

HIDDEN_SHARE = 0.05
CASES = {"scotus": (1985, -6.05), "hepth": (1998, -5.15)}  # the cutoff, and the target
RETUNED_KAPPAS = tuple(range(4, 21))
SCORES_AT_ONCE = 2**25


@dataclass(frozen=True)
class Split:
    """A corpus without its hidden citations, and those of them that are scored."""

    train: Network
    citing: np.ndarray
    cited: np.ndarray

    @classmethod
    def of(cls, corpus: Network, seed: int = 0, most_scored: int = 10**9) -> Self:
        rng = np.random.default_rng(seed)
        hidden = rng.random(corpus.citation_count) < HIDDEN_SHARE
        scored = np.sort(rng.permutation(np.flatnonzero(hidden))[:most_scored])
        train = Network(corpus.years, corpus.citing[~hidden], corpus.cited[~hidden])
        return cls(train, corpus.citing[scored], corpus.cited[scored])

    def likelihood(self, model: CCM, kappas: Sequence[float] = ()) -> float:
        """At the model's own kappa, or at the best of `kappas`."""
        device, values, corpus = choose_device(model.device), model.parameters, self.train
        vectors = torch.as_tensor(model.arrays["ccm_embedding"], device=device)
        kappas = kappas or [values["kappa"]]
        totals, years = np.zeros(len(kappas)), corpus.years[self.citing]
        counts, counted = np.zeros(corpus.size), 0
        for year in np.unique(years):
            size, before = corpus.size_by(year), corpus.citation_count_by(year - 1)
            counts += np.bincount(corpus.cited[counted:before], minlength=corpus.size)
            counted = before
            weights = np.log((counts[:size] + values["c0"]) * model.arrays["ccm_fitness"][:size])
            if model.aging:
                weights += log_aging(year - corpus.years[:size], (values["mu"], values["sigma"]))
            prior = torch.as_tensor(weights).to(vectors)
            pairs = torch.as_tensor(np.stack([self.citing, self.cited])[:, years == year])
            for citing, cited in pairs.to(device).split(max(SCORES_AT_ONCE // size, 1), 1):
                cosine = vectors[citing] @ vectors[:size].T
                each = torch.arange(len(citing), device=device)
                for index, kappa in enumerate(kappas):
                    logit = prior.add(cosine, alpha=kappa)
                    logit[each, citing] = -torch.inf
                    totals[index] += logit.log_softmax(1)[each, cited].sum().item()
        return float(totals.max() / len(self.citing))


def against_recipe(name: str, epochs: int, runs: int) -> None:
    cutoff, target = CASES[name]
    split = Split.of(read_corpus(name)[0].until(cutoff))
    print(f"{name} to {cutoff}: {len(split.citing):,} hidden citations, {runs} runs of each side")

    def scores(fits: list[CCM], kappas: Sequence[float] = ()) -> str:
        return ", ".join(f"{split.likelihood(fit, kappas):.3f}" for fit in fits)

    def training_time(fits: list[CCM]) -> float:
        return float(np.median([fit.seconds["train"] for fit in fits]))

    ours = [CCM(seed=s, device="cpu", precision="float32").fit(split.train) for s in range(runs)]
    print(
        f"  citedyn: likelihood {scores(ours)} (target {target}); "
        f"kappa {ours[0].parameters['kappa']:.1f}; {training_time(ours):.3f} s"
    )
    starts = [CCM(seed=s, steps=0, device="cpu", precision="float32") for s in range(runs)]
    attachment = split.likelihood(starts[0].fit(split.train), [0])
    print(
        f"  its untrained start: {scores([start.fit(split.train) for start in starts])}; "
        f"attachment alone: {attachment:.3f}"
    )
    if epochs:
        recipes = [fit_recipe(split.train, seed, epochs) for seed in range(runs)]
        whole = training_time(recipes) * EPOCHS / epochs
        print(
            f"  recipe, {epochs} epochs: likelihood {scores(recipes)}, or "
            f"{scores(recipes, RETUNED_KAPPAS)} with kappa retuned on the hidden citations; "
            f"{whole:.1f} s for {EPOCHS} epochs\n"
            f"  training is {whole / training_time(ours):.0f} times faster (target 100, aim 200)"
        )


def sweep(publications: int) -> None:
    split = Split.of(generate(publications, publications * 15 // 2), most_scored=2000)
    length, scores = usual_length(publications), {}
    for name, settings in {
        "default": {},
        "start": {"steps": 0},
        "shorter steps": {"step_length": length * 0.4},
        "longer steps": {"step_length": length * 2.5},
        "twice the steps": {"steps": 2 * CCM.steps},
    }.items():
        model = CCM(**settings).fit(split.train)
        scores[name], kappa = split.likelihood(model), model.parameters["kappa"]
        times = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in model.seconds.items())
        print(f"{name:16} likelihood {scores[name]:.3f}, kappa {kappa:.1f}, {times}", flush=True)
        del model
    print(
        f"default above its start by {scores['default'] - scores['start']:.3f} (target 0 or more)"
    )
    print(f"default below the best by {max(scores.values()) - scores['default']:.3f} (target 0.1)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--sweep", type=int, metavar="PUBLICATIONS")
    parser.add_argument(
        "--epochs", type=int, default=EPOCHS, help="of the recipe; fewer are scaled up"
    )
    parser.add_argument("--runs", type=int, default=RUNS, help="of each side")
    arguments = parser.parse_args()
    if arguments.sweep:
        sweep(arguments.sweep)
    else:
        for case in CASES:
            against_recipe(case, arguments.epochs, arguments.runs)
