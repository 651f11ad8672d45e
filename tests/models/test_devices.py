"""Choosing a device, and keeping tensors on it. None of this needs a GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from benchmarks.generated import generate
from citedyn import CitedynError
from citedyn.platform.models import model_class
from citedyn.platform.models.device import CPU, choose_device
from citedyn.platform.models.prediction import Future
from citedyn.platform.network import Volumes
from tests.pretend_gpu import GPU, pretend_gpu

CORPUS = generate(300, 2000).until(2000)
FUTURE = Volumes(np.repeat([2001, 2002], 10), np.full(20, 3))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("pam", {}), ("ltcm", {}), ("ccm", {"steps": 1}), ("ccm", {"steps": 1, "aging": True})],
)
def test_a_model_keeps_its_tensors_on_the_gpu_and_finds_what_the_cpu_does(kind, settings):
    if kind == "ccm":
        settings = {"dimensions": 8, "precision": "float32", "pool": 16, **settings}
    with pretend_gpu():
        model = model_class(kind)(device="cuda", **settings).fit(CORPUS)
        future = Future(CORPUS, 2000, 2, 0, lambda rng: FUTURE)
        assert model.predictor(future)(np.arange(CORPUS.size)).yearly.mean.sum() > 0
    expected = model_class(kind)(device="cpu", **settings).fit(CORPUS)
    assert model.parameters == pytest.approx(expected.parameters, rel=1e-2)
    for name, values in expected.arrays.items():
        np.testing.assert_allclose(model.arrays[name], values, atol=1e-3)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda gpu: gpu + torch.ones(3),
        lambda gpu: torch.ones(3)[gpu.long()],
        lambda gpu: gpu.index_select(0, torch.arange(2)),
        lambda gpu: gpu.normal_(generator=torch.Generator()),
        lambda gpu: torch.rand(3, device=gpu.device, generator=torch.Generator()),
        lambda gpu: gpu.split(1)[0].exp().numpy(),
    ],
)
def test_the_stand_in_refuses_what_cuda_does(mistake):
    with pretend_gpu(), pytest.raises((RuntimeError, TypeError), match=r"mixes devices|an array"):
        mistake(torch.ones(3).to(GPU))


def test_auto_takes_a_gpu_only_if_torch_can_compute_on_it(monkeypatch, capsys):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with...")

    with pretend_gpu():
        assert choose_device() == GPU
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch, "ones", fail)
        assert choose_device() == CPU
        assert "no kernel image is available. Using the CPU." in capsys.readouterr().err
        with pytest.raises(CitedynError, match=r"no kernel image.*--device cpu"):
            choose_device("cuda")


def test_importing_the_models_leaves_the_environment_alone():
    code = "import os, citedyn.platform.models; print(os.environ.get('GOMP_SPINCOUNT'))"
    clean = {name: value for name, value in os.environ.items() if name != "GOMP_SPINCOUNT"}
    assert subprocess.check_output([sys.executable, "-c", code], env=clean).strip() == b"None"
