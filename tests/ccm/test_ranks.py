"""What processes say and decide about their GPUs, with torch.distributed's answers given."""

import pytest
import torch
import torch.distributed as dist

from citedyn import CitedynError
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ranks import Ranks
from tests.pretend_gpu import pretend_gpu


def test_a_failure_of_nccl_is_reported_in_its_own_words(monkeypatch):
    def fail(*_, **__):
        raise dist.DistBackendError("NCCL error: invalid usage\nLast error:\nDuplicate GPU")

    monkeypatch.setattr(dist, "new_group", fail)
    with pretend_gpu(), pytest.raises(CitedynError, match=r"Duplicate GPU.*--device cpu") as error:
        Ranks(0, 2).sum(torch.ones(3, device="cuda"))
    assert "lost contact" not in str(error.value)


@pytest.mark.parametrize(("other_has_gpu", "chosen"), [(True, "cuda"), (False, "cpu")])
def test_processes_train_on_gpus_only_if_all_have_one(other_has_gpu, chosen, monkeypatch):
    answers = iter([other_has_gpu, 80e9])  # then its free memory
    monkeypatch.setattr(dist, "all_reduce", lambda values, group: values[1].add_(next(answers)))
    with pretend_gpu():
        assert CCM(ranks=Ranks(0, 2)).plan(1000, 9000).device.type == chosen
