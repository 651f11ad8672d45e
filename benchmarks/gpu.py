"""The whole GPU check, which needs no Neo4j.

    python -m benchmarks.gpu
    python -m benchmarks.gpu --device cpu --scale 0.02     a small rehearsal without a GPU

Times are those of `fit`, so they include copying the citations to the device.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from torch import Tensor

from benchmarks.ccm import RETUNED_KAPPAS, Split
from benchmarks.generated import generate
from benchmarks.recipe import fit_recipe
from citedyn.errors import CitedynError
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.blocks import Block, cut_blocks
from citedyn.platform.models.ccm.settings import MOST_DIMENSIONS
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ccm.vectors import normalise, paired_products
from citedyn.platform.models.device import choose_device
from citedyn.platform.models.ranks import ALONE
from citedyn.platform.network import Network

TESTS = ("tests/models", "tests/ccm", "--ignore=tests/ccm/test_stored.py")
TARGET_SECONDS, TARGET_GB = 2, 16
ROUNDING = 1e-5  # float32 keeps seven digits of a cosine
LINKS_AT_ONCE = 2**20


def run_tests() -> bool:
    """The models choose the GPU by themselves."""
    command = [sys.executable, "-m", "pytest", "-q", *TESTS]
    return subprocess.run(command, cwd=Path(__file__).parents[1]).returncode == 0


def against_recipe(device: str, scale: float) -> bool:
    split = Split.of(generate(int(200_000 * scale), int(1_500_000 * scale)), most_scored=5000)
    CCM(device=device).fit(split.train)  # loads the kernels
    recipe = fit_recipe(split.train, device=device)
    goal, slow = split.likelihood(recipe, RETUNED_KAPPAS), recipe.seconds["train"]
    print(f"{split.train.size:,} publications: the recipe reaches {goal:.3f} in {slow:.1f} s")
    for steps in range(CCM.steps + 1):
        model = CCM(device=device, steps=steps).fit(split.train)
        likelihood, fast = split.likelihood(model), model.seconds["train"]
        if likelihood >= goal:
            print(
                f"  {steps} steps reach {likelihood:.3f} in {fast:.3f} s: "
                f"{slow / fast:,.0f} times sooner (target 2,000)"
            )
            return slow / fast >= 2000
    print(f"  the default fit reaches only {likelihood:.3f}")
    return False


def at_patent_size(corpus: Network, device: str) -> bool:
    on_gpu = device != "cpu"
    if on_gpu:
        torch.cuda.reset_peak_memory_stats(device)
    model = CCM(device=device).fit(corpus)
    peak = torch.cuda.max_memory_allocated(device) / 1e9 if on_gpu else float("nan")
    values, taken = model.parameters, model.seconds["train"]
    print(
        f"{corpus.size:,} publications and {corpus.citation_count:,} citations: {taken:.2f} s "
        f"(target {TARGET_SECONDS} on an H100), {peak:.1f} GB on the GPU (target {TARGET_GB}); "
        f"own held-out likelihood from {values['starting_likelihood']:.2f} to "
        f"{values['held_out_likelihood']:.2f}; placement {model.seconds['placement']:.2f} s more"
    )
    return taken <= TARGET_SECONDS and peak <= TARGET_GB


def against_dense_gather(corpus: Network, device: str, spread: int) -> bool:
    """The two kernels of a step, over every link, with the publications `spread` rows apart."""
    plan = CCM(device=device).plan(corpus.size, corpus.citation_count)
    kept = torch.ones(corpus.citation_count, dtype=torch.bool, device=device)
    blocks = cut_blocks(NetworkTensors(corpus, CCM.c0, plan.device), kept, plan.job, ALONE)
    table = normalise(torch.randn(plan.job.own_rows * spread, CCM.dimensions, device=device))
    seconds, worst = {lean: 0.0, dense: 0.0}, 0.0
    for block in blocks:
        results = []
        for method in seconds:
            started = perf_counter()
            products, sums = method(block._replace(other=block.other * spread), table)
            sums[0, 0].item()  # waits for the device
            seconds[method] += perf_counter() - started
            results.append((products, sums / block.starts.diff().clamp(min=1)[:, None]))
        worst = max(worst, *(float((a - b).abs().max()) for a, b in zip(*results, strict=True)))
    print(
        f"A table of {table.numel():,} elements: products and sums over all links take "
        f"{seconds[lean]:.3f} s, or {seconds[dense]:.3f} s by a dense gather; "
        f"they differ by at most {worst:.1e} a link"
    )
    return worst <= ROUNDING


def lean(block: Block, table: Tensor) -> tuple[Tensor, Tensor]:
    products = paired_products(table[block.rows], table, block.starts, block.other)
    return products, block.add_up(table, block.other, products)


def dense(block: Block, table: Tensor) -> tuple[Tensor, Tensor]:
    rows, owners = table[block.rows], torch.repeat_interleave(block.starts.diff())
    products, sums = [], torch.zeros_like(rows)
    for own, other in zip(*(v.split(LINKS_AT_ONCE) for v in (owners, block.other)), strict=True):
        vectors = table.index_select(0, other)
        products.append(torch.linalg.vecdot(rows.index_select(0, own), vectors))
        sums.index_add_(0, own, vectors.mul_(products[-1][:, None]))
    return torch.cat(products), sums


def beyond_32_bits(device: str, scale: float) -> bool:
    """A whole fit whose table has more than 2**31 elements, at full scale."""
    corpus = generate(int(1_200_000 * scale), int(9_000_000 * scale))
    usual, wide = (
        CCM(device=device, dimensions=dimensions).fit(corpus)
        for dimensions in (CCM.dimensions, MOST_DIMENSIONS)
    )
    found, expected = (model.parameters["held_out_likelihood"] for model in (wide, usual))
    last = wide.arrays["ccm_embedding"][-1000:]
    print(
        f"A fit with a table of {wide.arrays['ccm_embedding'].size:,} elements: "
        f"{wide.seconds['train']:.2f} s; own held-out likelihood {found:.2f}, against "
        f"{expected:.2f} at {CCM.dimensions} dimensions"
    )
    return found > expected - 0.1 and np.allclose(np.linalg.norm(last, axis=1), 1, atol=1e-4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--scale", type=float, default=1.0, help="of the corpora's sizes")
    parser.add_argument("--skip-tests", action="store_true")
    arguments = parser.parse_args()
    try:
        chosen = choose_device(arguments.device)
    except CitedynError as error:
        sys.exit(str(error))
    print(torch.cuda.get_device_name(chosen) if chosen.type == "cuda" else "CPU")
    scale = arguments.scale
    patents = generate(int(7_400_000 * scale), int(97_000_000 * scale))
    passed = [
        arguments.skip_tests or run_tests(),
        against_recipe(str(chosen), scale),
        at_patent_size(patents, str(chosen)),
        against_dense_gather(patents, str(chosen), spread=1),
        against_dense_gather(patents, str(chosen), spread=5),  # above 2**32 elements
        beyond_32_bits(str(chosen), scale),
    ]
    sys.exit(0 if all(passed) else "Not every target was met.")
