"""One publication's yearly citations: those that came, and those that a fit expects."""

import numpy as np
import pandas as pd

from citedyn.platform.analysis.fitting import Fitted


def fitted_curve(fit: Fitted, id_: str) -> pd.DataFrame:
    """The `citations` of each complete `year`, and those `fitted` given the years before it."""
    network, (row,) = fit.selection.network, fit.selection.rows([id_])
    years = np.arange(network.years[row], network.last_complete_year + 1)
    ages = network.citation_years[network.cited == row] - network.years[row]
    history = np.bincount(ages, minlength=len(years))[: len(years)]
    expected = fit.model.expected(network, row, history) if len(years) else np.empty(0)
    return pd.DataFrame({"year": years, "citations": history, "fitted": expected})
