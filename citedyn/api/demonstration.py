"""The whole path, on a corpus that needs no download."""

from itertools import count
from pathlib import Path
from typing import Any

from citedyn.api.fitting import fit
from citedyn.api.forecasting import prospects
from citedyn.api.queries import corpora
from citedyn.api.reporting import report
from citedyn.api.simulation import simulate
from citedyn.api.statistics import stats
from citedyn.files import PathLike
from citedyn.progress import notify

_PUBLICATIONS = 4_000
_ORIGIN = "simulated by ccm"


def demo(out: PathLike = "citedyn-demo") -> dict[str, Any]:
    """Simulate a corpus, store it, measure, fit and forecast it, and write its report to `out`."""
    folder, name = Path(out), _free_name()
    folder.mkdir(parents=True, exist_ok=True)
    notify(f"1/5 Simulating {_PUBLICATIONS:,} publications, and storing them as {name}")
    simulate(publications=_PUBLICATIONS, save_as=name, replace=True)
    notify("2/5 Computing statistics")
    measured = stats(name)
    notify("3/5 Fitting the CCM and the LTCM")
    ccm = fit(name, "ccm")
    fit(name, "ltcm")
    notify("4/5 Forecasting")
    rising = prospects(name, years=5, limit=5)
    notify("5/5 Writing the report")
    report(name, out=folder / "report.html")
    return {
        "corpus": name,
        "simulated": True,
        **{key: measured[key] for key in ("publications", "citations")},
        **{key: measured[key] for key in ("most_cited", "sleeping_beauties")},
        "prospects": rising,
        "ccm": ccm,
        "report": str((folder / "report.html").resolve()),
    }


def _free_name() -> str:
    """An earlier demo is replaced, and a corpus of the user's that is named demo is not."""
    stored = corpora()
    earlier_demo = (stored["origin"] == _ORIGIN) & (stored["publications"] == _PUBLICATIONS)
    taken = set(stored["name"][~earlier_demo])
    names = (f"demo-{number}" if number > 1 else "demo" for number in count(1))
    return next(name for name in names if name not in taken)
