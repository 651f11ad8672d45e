"""Two real processes on the CPU, which share the table."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from citedyn.archives import read_archive
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.storage import from_archive
from tests.ccm.rank import SPLIT


def two_ranks(*arguments):
    """Started as torchrun would, but left to notice a death by themselves."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "OMP_NUM_THREADS": "1"}
    shared |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "CUDA_VISIBLE_DEVICES": ""}
    ranks = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.ccm.rank", *map(str, arguments)],
            env={**os.environ, **shared, "RANK": rank},
            cwd=Path(__file__).parents[2],
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank in "01"
    ]
    try:
        return [(rank.communicate(timeout=240)[1], rank.returncode) for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()


@pytest.mark.slow
def test_a_sharded_fit_survives_a_killed_rank_and_matches_one_process(tmp_path):
    (message, code), (_, killed) = two_ranks(tmp_path, "die")
    assert (code, killed) == (1, -signal.SIGKILL)
    assert "lost contact" in message and "Traceback" not in message
    shards = [len(np.load(path)["rows"]) for path in tmp_path.glob("*.3.npz")]
    assert len(shards) == 2 and max(shards) < 0.55 * SPLIT.train.size

    (message, code), (_, other_code) = two_ranks(tmp_path)
    assert (code, other_code) == (0, 0), message
    assert "Resuming from the checkpoint at step 3" in message
    assert [path.name for path in tmp_path.iterdir()] == ["model.npz"]

    sharded = SPLIT.likelihood(from_archive(read_archive(tmp_path / "model.npz"), "model.npz"))
    alone = [SPLIT.likelihood(CCM(seed=seed, device="cpu").fit(SPLIT.train)) for seed in range(4)]
    assert abs(sharded - np.mean(alone)) <= np.ptp(alone)
