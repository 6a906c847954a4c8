"""Rendering executed notebooks with Jupyter Book, in a staging folder of their own."""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

from ..compendium.sources import SOURCES, BookError
from . import pages
from .export import for_class, without_solutions
from .markdown import LINK
from .repository import Repository

Notebooks = Mapping[str, NotebookNode]

# Collecting garbage less often saves a tenth of the time.
_JUPYTER_BOOK = "import gc; gc.set_threshold(50_000); from jupyter_book.cli.main import main; main()"
# Of MathJax, pages load only one script, its extensions and its fonts.
_UNUSED = re.compile(
    r"_static/mathjax/(?!tex-chtml\.js|input/tex/|output/chtml/fonts/woff|a11y/assistive|ui/)|\.map$|_static/locales/"
)


def render(
    notebooks: Notebooks, label: str, *, pdf: bool = False, repository: Repository | None = None, solutions: bool = True
) -> dict[str, bytes]:
    """The files of the site under html/ or, with `pdf`, the one file webmine.pdf."""
    shown = notebooks if solutions else {name: without_solutions(notebook) for name, notebook in notebooks.items()}
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        _stage_prose(stage, shown, label)
        if pdf:
            return _print(stage, shown)
        downloads = {name: for_class(name, notebook, solutions, repository) for name, notebook in notebooks.items()}
        return _site(stage, shown, downloads, repository)


def _site(
    stage: Path, notebooks: Notebooks, downloads: Mapping[str, bytes], repository: Repository | None
) -> dict[str, bytes]:
    files = {f"_downloads/{name}.ipynb": content for name, content in downloads.items()}
    for name, notebook in notebooks.items():
        buttons = {"Download this notebook": f"../_downloads/{name}.ipynb"}
        buttons |= repository.launch_links(name) if repository else {}
        page, needed = pages.for_screen(name, notebook, notebooks, buttons)
        nbformat.write(page, stage / "notebooks" / f"{name}.ipynb")
        files |= needed
    _sphinx(stage, notebooks, "html")
    site = stage / "_build/html"
    files |= {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}
    return {f"html/{name}": content for name, content in files.items() if not _UNUSED.search(name)}


def _print(stage: Path, notebooks: Notebooks) -> dict[str, bytes]:
    for name, notebook in notebooks.items():
        page, figures = pages.for_print(name, notebook, notebooks)
        nbformat.write(page, stage / "notebooks" / f"{name}.ipynb")
        for path, content in figures.items():
            (stage / "notebooks" / path).write_bytes(content)
    _sphinx(stage, notebooks, "latex")
    options = ["-pdf", "-dvi-", "-ps-", "-interaction=nonstopmode", "-halt-on-error"]
    _run(["latexmk", *options, "webmine.tex"], stage / "_build/latex")
    return {"webmine.pdf": (stage / "_build/latex/webmine.pdf").read_bytes()}


def _sphinx(stage: Path, notebooks: Notebooks, builder: str) -> None:
    """A warning is an error in our own pages. A reader's notebook may skip a heading level, and still be shown."""
    own = any(notebook.metadata.get("webmine", {}).get("own") for notebook in notebooks.values())
    command = [sys.executable, "-P", "-c", _JUPYTER_BOOK, "build", str(stage)]
    _run([*command, "-q", "--builder", builder, *([] if own else ["-W", "--keep-going"])], stage)


def _run(command: list[str], folder: Path) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        raise BookError(f"Rendering failed:\n{result.stdout[-1500:]}\n{result.stderr[:4000]}")


def _stage_prose(stage: Path, notebooks: Notebooks, label: str) -> None:
    """The manual's pages, the table of contents and the configuration, fitted to the chapters of this book."""
    shutil.copytree(SOURCES / "book", stage / "book", copy_function=shutil.copyfile)
    for folder in (stage / "book", stage / "book/static"):
        folder.chmod(0o700)  # the installed ones may be read-only
    (stage / "notebooks").mkdir()
    for page in (stage / "book").glob("*.md"):
        text = page.read_text(encoding="utf-8")
        text = _landing(text, notebooks) if page.name == "index.md" else text
        page.write_text(pages.relink(text, "book", notebooks), encoding="utf-8")

    toc, config = (yaml.safe_load((SOURCES / name).read_bytes()) for name in ("_toc.yml", "_config.yml"))
    listed = {entry["file"] for part in toc["parts"] for entry in part["chapters"]}
    present = {f"notebooks/{name}" for name in notebooks}
    toc["parts"].insert(0, {"caption": "Your chapters", "chapters": [{"file": f} for f in sorted(present - listed)]})
    if _is_report(notebooks):  # html/index.html then leads straight to it
        toc["root"] = present.pop()
        (stage / "book/index.md").unlink()
    else:
        toc["root"] = "index"
        (stage / "book/index.md").rename(stage / "index.md")
    for part in toc["parts"]:
        part["chapters"] = [e for e in part["chapters"] if e["file"] in present or e["file"].startswith("book/")]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]

    config["execute"] = {"execute_notebooks": "off"}
    config["sphinx"]["config"]["html_theme_options"]["announcement"] = f"Data in this book: {html.escape(label)}"
    for name, content in (("_toc.yml", toc), ("_config.yml", config)):
        (stage / name).write_text(yaml.safe_dump(content), encoding="utf-8")


def _is_report(notebooks: Notebooks) -> bool:
    roles = [notebook.metadata.get("webmine", {}).get("roles", []) for notebook in notebooks.values()]
    return len(roles) == 1 and "report" in roles[0]


def _landing(text: str, notebooks: Notebooks) -> str:
    """A book of some chapters lists them, and sends the reader to no other."""

    def is_missing(line: str) -> bool:
        return any(link[3] == "py" and Path(link[2]).name not in notebooks for link in LINK.finditer(line))

    kept = "".join(line for line in text.splitlines(keepends=True) if not (line.startswith("|") and is_missing(line)))
    if kept == text:
        return text
    listing = "".join(f"- {{doc}}`/notebooks/{name}`\n" for name in notebooks)
    return kept.replace("\n## ", f"\nThis copy holds only these chapters:\n\n{listing}\n## ", 1)
