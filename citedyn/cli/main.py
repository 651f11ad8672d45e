"""The `citedyn` command."""

import errno
import os
import sys
import traceback
import warnings
from typing import Any

import typer

from citedyn.cli.commands import (
    analysing,
    backtesting,
    browsing,
    corpora,
    database,
    demonstration,
    exporting,
    fitting,
    forecasting,
    groups,
    impact,
    lineage,
    loading,
    patterns,
    queries,
    reporting,
    simulation,
    statistics,
    suggesting,
    topics,
    tracing,
)
from citedyn.errors import CitedynError, CitedynWarning, name_flags
from citedyn.progress import notify
from citedyn.scratch import clear_abandoned

_INTERRUPTED = 130  # the status that typer gives Ctrl-C

app = typer.Typer(
    help="Citation dynamics on Neo4j. Start with `citedyn analyse FILES` or `citedyn demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for _family in (
    analysing,
    demonstration,
    loading,
    corpora,
    exporting,
    database,
    statistics,
    topics,
    fitting,
    patterns,
    simulation,
    reporting,
    forecasting,
    backtesting,
    suggesting,
    impact,
    queries,
    groups,
    browsing,
    tracing,
    lineage,
):
    app.add_typer(_family.app)


@app.callback()
def _print_caveats(context: typer.Context) -> None:
    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, CitedynWarning):
            notify(str(message))
        else:
            usual(message, category, *place, **more)

    context.with_resource(warnings.catch_warnings())
    warnings.filterwarnings("default", category=CitedynWarning)
    usual, warnings.showwarning = warnings.showwarning, show


def run() -> None:
    name_flags(on_command_line=True)
    # By default torch's idle threads spin, which beside a busy Neo4j slows a fit severalfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    try:
        clear_abandoned()
        app(prog_name="citedyn")
    except CitedynError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Close other programs, or work on a slice of the corpus.")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Put that right"
        _fail(f"{place}{error.strerror or error}. {remedy} and run the same command again.")
    except Exception as error:
        if isinstance(error, RuntimeError) and "CUDA" in str(error):
            cause = str(error).splitlines()[0]
            _fail(f"The GPU failed: {cause} Try a lower --memory or --device cpu.")
        notify(traceback.format_exc().rstrip())  # it may quote the user's text
        sys.exit(1)
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            notify("Interrupted. Nothing that had finished is lost: run the same command again.")
        raise


def _fail(message: str) -> None:
    notify(f"Error: {message}")
    sys.exit(1)
