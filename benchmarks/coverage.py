"""How often the last year is taken as unfinished, when it is whole and when it is cut short.

    python -m benchmarks.coverage

Each real corpus is ended at each of its earlier years in turn.
"""

import warnings

import numpy as np
import pandas as pd

import citedyn
from benchmarks.corpora import DATA, FILES
from citedyn.platform.coverage import decide_coverage

SHARES = (1, 0.9, 0.8, 2 / 3, 0.5)
_EARLIEST = 1850  # the Supreme Court decided a few dozen cases a year before then


def flagged(years: np.ndarray, last: int, share: float) -> bool:
    kept = np.searchsorted(years, last) + round(share * np.sum(years == last))
    return decide_coverage(years[:kept]).partial_year is not None


def main() -> None:
    warnings.simplefilter("ignore", citedyn.CitedynWarning)
    inputs = {**FILES, "archaeology": [DATA / "exports/wos/archaeology.tar.xz"]}
    rows = []
    for name, paths in inputs.items():
        years = citedyn.read(*paths).publications["year"].dropna().to_numpy(int)
        for last in range(max(years[0] + 3, _EARLIEST), years[-1]):
            rows.append({"corpus": name} | {f"{s:.0%}": flagged(years, last, s) for s in SHARES})
    table = pd.DataFrame(rows).set_index("corpus")
    shares = table.groupby("corpus").mean()
    shares.loc[f"all {len(table)} years"] = table.mean()
    print("The share taken as unfinished, by how much of the year is kept:")
    print(shares.round(2).to_string())


if __name__ == "__main__":
    main()
