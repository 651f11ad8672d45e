"""Every benchmark, each beside its baseline. Allow an hour or two.

python -m benchmarks [NAME...]
"""

import subprocess
import sys

RUNS = {
    "previous": [[]],
    "pipeline": [[]],
    "browsing": [[]],
    "in_memory": [["scotus"], ["2000000"], ["communities"]],
    "movement": [[]],
    "loading": [[]],
    "matching": [["accuracy"], ["speed"], ["scale"]],
    "adding": [[]],
    "coverage": [[]],
    "statistics": [[]],
    "groups": [[]],
    "authors": [["accuracy"], ["scale"]],
    "networks": [[]],
    "trends": [[]],
    "ccm": [[], ["--sweep", "200000"], ["--sweep", "2000000"]],
    "radius": [["--corpus", "scotus", "--corpus", "hepth"]],
    "ltcm": [[]],
    "hawkes": [[]],
    "simulation": [[], ["--publications", "2000000"], ["--agreement", "--runs", "2"]],
    "forecasting": [["accuracy", "speed"]],
    "covariates": [[], ["scale"]],
    "joint": [[], ["scale"]],
    "suggesting": [[]],
    "tracing": [[]],
    "tracing_variants": [[]],
}

for name in sys.argv[1:] or RUNS:
    if name not in RUNS:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(RUNS)}.")
    for arguments in RUNS[name]:
        print(f"\n== python -m benchmarks.{name}", *arguments, flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
