"""The command line. Each command imports what it needs, so that --help is instant."""

import atexit
import gc
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from ..compendium.sources import BookError
from . import options, recording
from .course import commands as course
from .stopping import stoppable

if TYPE_CHECKING:
    from .request import Request

app = typer.Typer(
    help="Web usage mining: from access logs to a book.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Add a command. It stops cleanly on a signal, and tells of a user's mistake without a traceback."""

    @wraps(function)
    def guarded(**arguments: Any) -> None:
        atexit.register(gc.freeze)  # or Python spends its last twentieth of a second on collecting garbage
        try:
            with stoppable():
                function(**arguments)
        except (BookError, ValueError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            raise typer.Exit(1) from None

    return app.command()(guarded)


def _request(given: dict[str, Any]) -> "Request":
    """From the arguments that `build` and `sweep` have in common."""
    from importlib.util import find_spec

    from .request import Request

    if given["scheduler"] and not find_spec("distributed"):
        raise BookError("--scheduler needs the dask extra: pip install '.[dask]'")
    words = [given[name] or [] for name in ("chapters", "data", "parameter")]
    named = {name: given[name] for name in ("params", "methods", "label")}
    return Request.parse(*words, **named, reading=options.reading_options(given))


@command
def build(
    chapters: options.Chapters = None,
    data: options.Sources = None,
    parameter: options.Assignments = None,
    params: options.Params = None,
    methods: options.Methods = None,
    output: options.Output = Path("_build"),
    only: Annotated[bool, Option("--only", help="Drop the chapters that the folder has and you do not name.")] = False,
    label: options.Label = None,
    pdf: Annotated[bool, Option("--pdf", help="Also make webmine.pdf; needs TeX.")] = False,
    solutions: Annotated[
        bool | None, Option("--solutions/--no-solutions", help="The answers to quizzes and exercises. [default: shown]")
    ] = None,
    repository: course.Address = None,
    scheduler: options.Scheduler = None,
    fresh: options.Fresh = False,
    pattern: options.Pattern = None,
    keep_query: options.KeepQuery = None,
    day_first: options.DayFirst = None,
    allow_proxy: options.AllowProxy = False,
    site: options.Site = None,
    exclude: options.Exclude = None,
    include: options.Include = None,
    show_rare_pages: options.ShowRarePages = False,
) -> None:
    """Execute the chapters and render the book."""
    request = _request(locals())
    from . import build as builder
    from .progress import make_console

    edition = builder.Edition(pdf, solutions, repository)
    builder.build(request, output, make_console(), edition, scheduler=scheduler, fresh=fresh, only=only)
    print(f"The book is at {output / 'html' / 'index.html'}" + (f" and {output / 'webmine.pdf'}" if pdf else ""))


@command
def sweep(
    chapters: Annotated[list[str], Argument(help="Numbers, names or your own notebooks.")],
    vary: Annotated[
        list[str], Option(metavar="NAME=A,B", help="A parameter or data, and its values; lists as [A,B],[C,D].")
    ],
    data: options.Sources = None,
    parameter: options.Assignments = None,
    params: options.Params = None,
    methods: options.Methods = None,
    output: options.Output = Path("_sweep"),
    label: options.Label = None,
    scheduler: options.Scheduler = None,
    fresh: options.Fresh = False,
    pattern: options.Pattern = None,
    keep_query: options.KeepQuery = None,
    day_first: options.DayFirst = None,
    allow_proxy: options.AllowProxy = False,
    site: options.Site = None,
    exclude: options.Exclude = None,
    include: options.Include = None,
    show_rare_pages: options.ShowRarePages = False,
) -> None:
    """Execute chapters under every combination of the varied values, and compare the results on one page."""
    request = _request(locals())
    from .progress import make_console
    from .sweep import sweep

    if data and any(text.partition("=")[0].strip() == "data" for text in vary):
        raise BookError("Give the data either with --data or with --vary data.")
    failed = sweep(request, vary, output, make_console(), scheduler=scheduler, fresh=fresh)
    print(f"The sweep is at {output / 'html' / 'index.html'}")
    if failed:
        raise BookError(f"{failed} of the combinations failed; the others are complete.")


@command
def chapters(chapters: options.Chapters = None) -> None:
    """List the chapters with their parameters, defaults and meanings."""
    from .own import choose_chapters

    for chapter in choose_chapters(chapters or []):
        print(f"{chapter.name}: {chapter.title}")
        for name, (default, meaning) in chapter.parameters.items():
            print(f"    {f'{name} = {default!r}':<34}  {meaning}")
        print()


@command
def sessions(
    sources: Annotated[list[str], Argument(help="Logs, session files, folders or a data set's name.")],
    export: Annotated[
        Path | None, Option("-o", "--export", metavar="FILE", help="Write the sessions as .csv or .json.")
    ] = None,
    timeout: Annotated[str, Option(help="The pause that ends a session.")] = "45min",
    min_pages: Annotated[
        int | None, Option(help="Drop sessions with fewer distinct pages. [default: 3, but 1 in a session file]")
    ] = None,
    mask: Annotated[bool, Option("--mask", help="Hide the paths that a book would hide.")] = False,
    pattern: options.Pattern = None,
    keep_query: options.KeepQuery = None,
    day_first: options.DayFirst = None,
    allow_proxy: options.AllowProxy = False,
    site: options.Site = None,
    exclude: options.Exclude = None,
    include: options.Include = None,
    show_rare_pages: options.ShowRarePages = False,
) -> None:
    """Print how a log was understood, what happened to each line, and a summary of its sessions."""
    reading = options.reading_options(locals())
    from ..datasets.loading import load_sessions
    from . import summary

    if export:
        summary.check_export(export)
    found = load_sessions(sources, timeout=timeout, min_pages=min_pages, mask=mask, **reading)
    print(summary.describe(found))
    if export:
        summary.export(found, export)


@command
def benchmark(
    sources: Annotated[list[str], Argument(metavar="TRAIN TEST ...", help="Pairs of session files or data sets.")],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.csv")] = Path("benchmarks.csv"),
    methods: options.Methods = None,
) -> None:
    """Score every recommender, with its defaults, on data that comes split for training and testing."""
    from .benchmark import benchmark

    benchmark(sources, output, methods)


command(course.notebooks)
command(course.assignments)
command(course.slides)
command(recording.record)
