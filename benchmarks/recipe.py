"""The CCM paper's training recipe, written plainly: the baseline for time and likelihood.

Autograd, SparseAdam at 1e-3, batches of 4,096 citations with one noise sample each, 120 epochs.
"""

from time import perf_counter

import torch
from torch import nn
from torch.nn.functional import logsigmoid, normalize

from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.device import choose_device
from citedyn.platform.network import Network

EPOCHS, BATCH, LEARNING_RATE, KAPPA_PENALTY = 120, 4096, 1e-3, 5e-5


def fit_recipe(corpus: Network, seed: int = 0, epochs: int = EPOCHS, device: str = "cpu") -> CCM:
    """A model that is ready to simulate; `seconds["train"]` is the recipe's time."""
    started, model, where = perf_counter(), CCM(seed=seed, device=device), choose_device(device)
    torch.manual_seed(seed)
    tensors = NetworkTensors(corpus, model.c0, where)
    vectors = nn.Embedding(corpus.size, model.dimensions, sparse=True, device=where)
    log_fitness = nn.Embedding(corpus.size, 1, sparse=True, device=where)
    nn.init.normal_(vectors.weight, std=1 / model.dimensions)
    nn.init.zeros_(log_fitness.weight)
    log_kappa, intercept = (torch.zeros((), device=where, requires_grad=True) for _ in range(2))
    optimisers = (
        torch.optim.SparseAdam([vectors.weight, log_fitness.weight], LEARNING_RATE),
        torch.optim.Adam([log_kappa, intercept], LEARNING_RATE),
    )

    def logit(citing: torch.Tensor, cited: torch.Tensor) -> torch.Tensor:
        cosine = (citing * normalize(vectors(cited))).sum(1)
        return log_fitness(cited)[:, 0] + log_kappa.exp() * cosine + intercept

    for _ in range(epochs):
        for batch in torch.randperm(corpus.citation_count, device=where).split(BATCH):
            uniform = torch.rand(len(batch), device=where, dtype=torch.float64)
            noise = tensors.draw_cited(tensors.citing_period[batch], uniform)
            citing = normalize(vectors(tensors.citing[batch]))
            fit = logsigmoid(logit(citing, tensors.cited[batch]))
            fit = fit + logsigmoid(-logit(citing, noise))
            loss = KAPPA_PENALTY / 2 * log_kappa.exp() ** 2 - fit.mean()
            for optimiser in optimisers:
                optimiser.zero_grad()
            loss.backward()
            for optimiser in optimisers:
                optimiser.step()

    model.parameters = {"kappa": log_kappa.exp().item(), "c0": model.c0}
    model.seconds = {"train": perf_counter() - started}
    model.arrays = {
        "ccm_embedding": normalize(vectors.weight.detach()).cpu().numpy(),
        "ccm_fitness": log_fitness.weight.detach()[:, 0].exp().cpu().numpy(),
    }
    model.fit_placement(corpus)
    return model
