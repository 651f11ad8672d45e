"""The `citedyn` command."""

import atexit
import errno
import gc
import sys
import traceback
import warnings
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer

from citedyn import settings
from citedyn.deferred import import_without
from citedyn.errors import CitedynError, CitedynWarning, name_flags
from citedyn.platform.frames import only_print_answers
from citedyn.progress import notify
from citedyn.scratch import clear_abandoned

_INTERRUPTED = 130  # the status that typer gives Ctrl-C

# The modules of `commands`, in the order of the help.
_FAMILIES = (
    "analysing",
    "demonstration",
    "loading",
    "corpora",
    "exporting",
    "database",
    "statistics",
    "topics",
    "fitting",
    "patterns",
    "simulation",
    "reporting",
    "forecasting",
    "backtesting",
    "suggesting",
    "impact",
    "queries",
    "groups",
    "browsing",
    "tracing",
    "lineage",
)
# The commands that only print a few rows, with their modules. They start without the rest.
_LOOKUPS = {"corpora": "corpora", "sources": "lineage", "db status": "database"}
_LOOKUPS |= dict.fromkeys(("show", "search", "neighbours", "similar", "top", "query"), "queries")
_LOOKUPS |= dict.fromkeys(("beauties", "cocited", "coupled"), "patterns")
# Python looks for garbage after 700 new objects, which costs a fifth of the time of importing.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@cache
def command_line(*families: str) -> typer.Typer:
    """With the commands of these modules, or of all."""
    app = typer.Typer(
        help="Citation dynamics on Neo4j. Start with `citedyn analyse FILES` or `citedyn demo`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        callback=_print_caveats,
    )
    for family in families or _FAMILIES:
        app.add_typer(import_module(f"citedyn.cli.commands.{family}").app)
    return app


def __getattr__(name: str) -> typer.Typer:
    """`app` has every command, and is made on use."""
    if name != "app":
        raise AttributeError(name)
    return command_line()


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"citedyn {version('citedyn')}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True),
]


def _print_caveats(context: typer.Context, version: Version = False) -> None:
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
    settings.stop_threads_spinning()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # so that Python does not go through every object as it ends
    try:
        clear_abandoned()
        _for_arguments(sys.argv[1:])(prog_name="citedyn")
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


def _for_arguments(arguments: list[str]) -> typer.Typer:
    family = _LOOKUPS.get(" ".join(arguments[:1])) or _LOOKUPS.get(" ".join(arguments[:2]))
    if not family:
        return command_line()
    if not {"--help", "--write", "--where"} & {word.partition("=")[0] for word in arguments}:
        only_print_answers()
        import_without("neo4j", "pandas", "pyarrow")
    return command_line(family)


def _fail(message: str) -> None:
    notify(f"Error: {message}")
    sys.exit(1)
