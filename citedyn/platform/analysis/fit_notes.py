"""Saying which fit a result came from."""

from collections.abc import Iterable
from typing import Any

from citedyn.platform.results import Result


def describe_fit(fit: Result) -> str:
    details = fit_details(fit.provenance.settings, fit.excluded, fit.cutoff)
    return f"your {fit.method} fit of {fit.made_at[:16].replace('T', ' ')} UTC ({details})"


def fit_details(settings: Any, excluded: Iterable[str], until: int | None) -> str:
    parts = [f"{name}={value}" for name, value in settings.items() if value is not None]
    parts += [f"up to {until}"] * (until is not None)
    parts += [f"without {', '.join(excluded)}"] * bool(excluded)
    return ", ".join(parts)
