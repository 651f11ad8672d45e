"""The library speaks of arguments and warns; the command line speaks of flags."""

import inspect
import warnings

import pytest

import citedyn
from citedyn.errors import CitedynError, CitedynWarning, MissingStepError, name_flags
from tests.tables import in_memory

STRAYED = {"old": 1900, **{work: 2000 + work % 5 for work in range(100)}}, [(4, 0), (3, 0)]


@pytest.fixture(autouse=True)
def in_the_library():
    name_flags(on_command_line=False)
    yield
    name_flags(on_command_line=True)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Lower --min-citations.", "Lower `min_citations`."),
        ("Give --add or --dry-run, not both.", "Give `add` or `dry_run`, not both."),
        ("Give it one with `load --add`.", None),
        (
            "Try --replace, or run: citedyn fit a --model ccm",
            "Try `replace`, or run: citedyn fit a --model ccm",
        ),
        (
            "There is no id '--x'. The year's --until is its own.",
            "There is no id '--x'. The year's `until` is its own.",
        ),
        ("Cannot read data/--old/a--b.csv.", None),
    ],
)
def test_flags_become_arguments_outside_commands_and_quotes(written, shown):
    assert str(CitedynError(written)) == str(CitedynWarning(written)) == (shown or written)
    name_flags(on_command_line=True)
    assert str(CitedynError(written)) == written


def test_a_missing_step_keeps_its_command_whole():
    error = MissingStepError("No fit", "citedyn fit a --model ccm")
    assert str(error) == "No fit. Run: citedyn fit a --model ccm"


@pytest.mark.parametrize(
    ("function", "options", "argument"),
    [
        ("forecast", {"years": 40}, "years"),
        ("breakthroughs", {"false_discoveries": 2}, "false_discoveries"),
        ("top", {"where": "year"}, "where"),
        ("pattern", {"name": "growth", "citations": [1]}, "citations"),
    ],
)
def test_an_error_names_an_argument_that_the_function_has(function, options, argument):
    corpus, function = in_memory(*STRAYED, covered_from=1900), getattr(citedyn, function)
    with pytest.raises(CitedynError, match=f"`{argument}`") as raised:
        function(corpus, **options)
    assert argument in inspect.signature(function).parameters and "--" not in str(raised.value)


def test_a_caveat_is_a_warning_at_the_line_of_the_caller(capsys):
    with pytest.warns(CitedynWarning, match="1 stray publication.*`covered_from`") as caught:
        in_memory(*STRAYED)
    assert [warning.filename for warning in caught] == [inspect.getfile(in_memory)]
    assert "stray" not in capsys.readouterr().err
    with warnings.catch_warnings(action="error", category=CitedynWarning):
        assert in_memory(*STRAYED, covered_from=1900).coverage.strays == 0


def test_the_command_line_names_flags(refusal):
    assert "Give --add or --dry-run" in refusal("load", "table", "a", "b", "--add", "--dry-run")
