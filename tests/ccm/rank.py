"""One process of test_processes.py: python -m tests.ccm.rank FOLDER [die]"""

import os
import signal
import sys
from pathlib import Path

import torch

from benchmarks.ccm import Split
from benchmarks.generated import generate
from citedyn.archives import write_archive
from citedyn.errors import CitedynError
from citedyn.platform.models.ccm import CCM
from citedyn.platform.models.ccm.trainer import Trainer
from citedyn.platform.models.storage import as_archive
from citedyn.platform.models.team import fit_together, team

SPLIT = Split.of(generate(5001, 50_000))


def die_in_step(last):
    step, taken = Trainer.step, iter(range(1, 99))

    def mortal(*arguments):
        if next(taken) == last:
            os.kill(os.getpid(), signal.SIGKILL)
        return step(*arguments)

    Trainer.step = mortal


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if "die" in sys.argv and os.environ["RANK"] == "1":
        die_in_step(5)
    # A GPU that is visible but cannot be used must not disturb a fit on the CPU.
    torch.cuda.device_count = lambda: 1
    try:
        with team() as leads:
            if leads:
                model = CCM(device="cpu", checkpoints=folder, checkpoint_seconds=0)
                write_archive(folder / "model.npz", *as_archive(fit_together(model, SPLIT.train)))
    except CitedynError as error:
        sys.exit(str(error))
