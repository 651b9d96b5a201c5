"""The command line. Nothing heavy is imported until the options are known to be sound."""

import argparse
import gc
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from comparer.errors import ComparerError, ComparerWarning, suggestion
from comparer.options.config import PYPROJECT, make_settings
from comparer.options.settings import OPTIONS, Settings, flag
from comparer.phrasing import exact, visible
from comparer.report.streams import STANDARD_OUTPUT, say
from comparer.startup import quick_start
from comparer.version import VERSION

DONE, BUG, UNUSABLE, GATE_NOT_MET, INTERRUPTED = 0, 1, 2, 3, 130
DEFAULT_OUTPUT, DEFAULT_SHEET = Path("report.html"), Path("sheet.csv")
AUDIT = "audit"
OWN_CONFIG = Path("comparer.toml")
MOST_NEEDED = ("models", "budget", "threshold", "cluster", "margin", "require", "output")
DESCRIPTION = "Should the candidate model replace the one in use? A verdict from their score files."
EXAMPLES = """\
examples:
  comparer prod.csv candidate.csv --budget 500 -o review.html -o review.pdf
  comparer scores.parquet --label fraud --score v1 --score v2 --cluster customer
  comparer old=a.csv new=b.csv --margin 0.01 --require non-inferior -o comment.md
  comparer audit prod.csv candidate.csv --budget 500 --size 300 -o sheet.csv

exit codes:
  0 done, 1 a bug in comparer, 2 wrong call or unusable input, 3 gate not met
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ComparerError(f"{message}. See comparer --help.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="comparer",
        usage="comparer [NAME=]FILE... [options]\n"
        "       comparer audit [NAME=]FILE... --size N [-o sheet.csv] [options]",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
        add_help=False,
    )
    first = parser.add_argument_group("What most comparisons need")
    titles = dict.fromkeys(option.group for option in OPTIONS.values())
    groups = {title: parser.add_argument_group(title) for title in titles}
    for name in dict.fromkeys([*MOST_NEEDED, *OPTIONS]):
        option = OPTIONS[name]
        add = (first if name in MOST_NEEDED else groups[option.group]).add_argument
        text = help_text(name).replace("%", "%%")
        flags = ["-o"] * (name == "output") + [flag(name)]
        if name == "models":
            add(name, nargs="*", metavar=option.placeholder, help=text)
        elif not option.placeholder:
            add(*flags, action="store_true", help=text)
        else:
            add(*flags, action="append", metavar=option.placeholder, help=text)
    first.add_argument(
        "--config",
        metavar="FILE",
        type=Path,
        help=f"Options in TOML. Default: ./{OWN_CONFIG}, or [tool.comparer] in ./{PYPROJECT}.",
    )
    about = parser.add_argument_group("About")
    about.add_argument("-h", "--help", action="help", help="Show this help.")
    about.add_argument("--version", action="version", version=f"comparer {VERSION}")
    return parser


def help_text(name: str) -> str:
    default = getattr(Settings, name)
    if isinstance(default, tuple):
        default = ":".join(map(exact, default))
    has_default = default not in (None, "") and default is not False
    return OPTIONS[name].help + (f" Default: {default}." if has_default else "")


def parse(arguments: Sequence[str], default_output: Path = DEFAULT_OUTPUT) -> Settings:
    namespace, unknown = build_parser().parse_known_intermixed_args(arguments)
    if unknown:
        hint = suggestion(unknown[0], map(flag, OPTIONS)) or " See comparer --help."
        raise ComparerError(f"unknown option {unknown[0]}.{hint}")
    given = {name: value for name, value in vars(namespace).items() if value}
    named = given.pop("config", None)
    config = named or next(filter(Path.is_file, (OWN_CONFIG, PYPROJECT)), None)
    for name, values in given.items():
        if isinstance(values, list) and not OPTIONS[name].repeats:
            if len(set(values)) > 1:
                raise ComparerError(f"{flag(name)} is given {len(values)} values. Keep one.")
            given[name] = values[0]
    settings = make_settings(given, config, is_optional=not named and config == PYPROJECT)
    if not settings.models:
        raise ComparerError("no score files. Try: comparer prod.csv candidate.csv, or --help.")
    return replace(settings, output=settings.output or (default_output,))


def main(arguments: Sequence[str]) -> int:
    try:
        if _asks_for_audit(arguments):
            return _audit(parse(arguments[1:], DEFAULT_SHEET))
        settings = parse(arguments)
        with quick_start(settings):
            return _compare(settings)
    except ComparerError as error:
        say(f"Error: {visible(str(error))}", sys.stderr)
        return UNUSABLE
    except KeyboardInterrupt:
        say("Interrupted.", sys.stderr)
        return INTERRUPTED
    except MemoryError:
        say("Error: out of memory. See docs/databases.md.", sys.stderr)
        return UNUSABLE
    except Exception:
        say(traceback.format_exc().rstrip(), sys.stderr)
        say("This is a bug in comparer, not a verdict. Please report it.", sys.stderr)
        return BUG


def _asks_for_audit(arguments: Sequence[str]) -> bool:
    """A score file may be named so, too."""
    has_size = any(word.partition("=")[0] == flag("size") for word in arguments)
    return list(arguments[:1]) == [AUDIT] and (has_size or not Path(AUDIT).exists())


def _audit(settings: Settings) -> int:
    from comparer.auditing.planning import audit_files, for_audit

    settings = for_audit(settings, [DEFAULT_SHEET])
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", ComparerWarning)
        audit = audit_files(settings)
    _pass_on(raised)
    say(audit.instructions(settings.output[0]), sys.stdout)
    return DONE


def _pass_on(raised: Sequence[warnings.WarningMessage]) -> None:
    for warning in raised:
        if warning.category is ComparerWarning:
            say(f"Warning: {warning.message}", sys.stderr)


def _compare(settings: Settings) -> int:
    import pyarrow

    from comparer.api import compare_as_set
    from comparer.arrays import thread_count
    from comparer.report.terminal import as_text, progress_bar

    pyarrow.set_cpu_count(thread_count())
    with progress_bar() as progress, warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", ComparerWarning)
        result = compare_as_set(settings, progress)
    _pass_on(raised)
    files = [path for path in settings.output if path != STANDARD_OUTPUT]
    stream = sys.stderr if STANDARD_OUTPUT in settings.output else sys.stdout
    # The outputs are written by now, so the exit code stays the verdict's.
    if failure := say(as_text(result.report, files), stream):
        say(f"Warning: the verdict could not be printed: {failure}.", sys.stderr)
    return DONE if result.passed else GATE_NOT_MET


def run() -> NoReturn:
    gc.set_threshold(200_000)  # importing makes many objects, and no garbage
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # it is unused, and its threads spin as they start
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        status = main(sys.argv[1:])
    except SystemExit:  # --help and --version
        status = DONE
    # The outputs are closed by now. Waiting for worker threads, and tearing down the compiler
    # and the chart engine, would only hold up Ctrl-C and every run.
    os._exit(status)
