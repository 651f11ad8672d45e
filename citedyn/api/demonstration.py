"""The whole path, on a corpus that needs no download."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citedyn.files import PathLike
from citedyn.platform.graph.background import free_name, storing
from citedyn.progress import notify

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.graph.stored import StoredCorpus

_NAME, _PUBLICATIONS = "demo", 4_000
_ORIGIN = "simulated by ccm"


def demo(out: PathLike = "citedyn-demo") -> dict[str, Any]:
    """Simulate a corpus, store it, measure, fit and forecast it, and write its report to `out`."""
    folder = Path(out)
    folder.mkdir(parents=True, exist_ok=True)
    with storing(_demo_name, replace=True) as job:
        notify(f"1/5 Simulating {_PUBLICATIONS:,} publications")
        from citedyn.api.fitting import fit  # while the server starts
        from citedyn.api.forecasting import prospects
        from citedyn.api.reporting import report
        from citedyn.api.statistics import stats

        job.begin(corpus := _simulated())
        notify("2/5 Computing statistics")
        measured = stats(corpus)
        notify("3/5 Fitting the CCM and the LTCM")
        ccm = fit(corpus, "ccm")
        fit(corpus, "ltcm")
        job.offer()
        notify("4/5 Forecasting")
        rising = prospects(corpus, years=5, limit=5)
        notify(f"5/5 Writing the report, and storing the corpus as {job.name}")
        report(replace(corpus, name=job.name), out=folder / "report.html")
        job.finish()
    return {
        "corpus": job.name,
        "simulated": True,
        **{key: measured[key] for key in ("publications", "citations")},
        **{key: measured[key] for key in ("most_cited", "sleeping_beauties")},
        "prospects": rising,
        "ccm": ccm | {"corpus": job.name},
        "report": str((folder / "report.html").resolve()),
    }


def _simulated() -> "Corpus":
    from citedyn.platform.analysis.simulation import Scenario, exponential_volumes
    from citedyn.platform.models import new_model

    volumes = exponential_volumes({"publications": _PUBLICATIONS}, seed=0)
    scenario = Scenario(new_model("ccm"), volumes, {})
    return replace(scenario.corpus(next(scenario.runs(1, seed=0))), name=_NAME)


def _demo_name(stored: list["StoredCorpus"]) -> str:
    """An earlier demo is replaced, and a corpus of the user's that is named demo is not."""
    earlier_demo = {"origin": _ORIGIN, "publications": _PUBLICATIONS}.items()
    return free_name(_NAME, (c for c in stored if not earlier_demo <= c.record.items()))
