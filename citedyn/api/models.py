"""The citation models as objects. Each is set up, and its `fit` returns a `Fit`."""

from dataclasses import replace
from typing import Any

from citedyn.api.access import CorpusOrName, corpus_of
from citedyn.api.model_results import Fit
from citedyn.arguments import Names
from citedyn.platform.analysis.fitting import exactly_fitted
from citedyn.platform.models import new_model
from citedyn.platform.selection import Selection


class Model:
    """Any citation model by its name, such as `Model("ltcm", m=30)`.

    Every model takes `seed` and `device`. An unknown setting is an error that lists the others.
    """

    def __init__(self, name: str, **settings: Any) -> None:
        self._unfitted = new_model(name, **settings)

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self._unfitted.settings.items())
        return f"{type(self._unfitted).__name__}({settings})"

    def fit(self, corpus: CorpusOrName, *, until: int | None = None, exclude: Names = None) -> Fit:
        """Fit to the years up to `until`, without the ids in `exclude`. Nothing is published.

        A saved model of the same citations and settings is used in place of training again.
        """
        whole = Selection.of(corpus_of(corpus), exclude)
        fitted = exactly_fitted(whole.until(until), replace(self._unfitted), is_users=True)
        return Fit(fitted, whole, until)


class CCM(Model):
    """The Community Citation Model: a position and a fitness for each publication.

    Settings: `dimensions` (128), `c0` (20), `aging` (False), `fitness` (True), `steps` (9), and the
    other options of `citedyn fit`.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__("ccm", **settings)


class LTCM(Model):
    """The long-term citation model: a fitness and an aging curve for each publication.

    Settings: `m` (30), the offset on citation counts.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__("ltcm", **settings)


class Hawkes(Model):
    """Golosovsky's model: direct citations by fitness, and indirect ones through citers."""

    def __init__(self, **settings: Any) -> None:
        super().__init__("hawkes", **settings)


class PAM(Model):
    """Preferential attachment: citations go to the cited.

    Settings: `c0`, the offset on citation counts, which is fitted unless it is given.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__("pam", **settings)
