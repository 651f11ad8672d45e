from contextlib import nullcontext

import pytest

from citedyn.platform.models.device import CPU, choose_device
from tests.pretend_gpu import pretend_gpu

NO_GPU = pytest.mark.skipif(choose_device() == CPU, reason="there is no CUDA device")
REAL_GPU = pytest.param("cuda", marks=NO_GPU)


@pytest.fixture(params=["cpu", REAL_GPU])
def device(request):
    return request.param


@pytest.fixture(params=["pretend", REAL_GPU])
def gpu(request):
    with pretend_gpu() if request.param == "pretend" else nullcontext():
        yield "cuda"


@pytest.fixture(params=["cpu", "pretend", REAL_GPU])
def any_device(request):
    with pretend_gpu() if request.param == "pretend" else nullcontext():
        yield "cpu" if request.param == "cpu" else "cuda"
