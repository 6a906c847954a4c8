"""The book in a real browser, from file://."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import nbformat
import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
UNLINKED_EQUATIONS = """() => {
    const copy = document.querySelector("article").cloneNode(true);
    copy.querySelectorAll("a, pre, code, .math, h1, h2, h3, dt").forEach(node => node.replaceWith("•"));
    return copy.textContent.match(/\\b[Ee]qs?\\.\\s+[TP]?\\d+/g) ?? [];
}"""
pytestmark = [pytest.mark.book, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")]


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, awkward_book):
    """Opens a page; afterwards, nothing may have failed or have been asked of the network."""
    page, problems = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    page.on("requestfailed", lambda r: problems.append(r.url))
    page.on("pageerror", lambda error: "THEBE_JS_URL" in str(error) or problems.append(str(error)))

    def open_page(name, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"{(awkward_book / 'html').as_uri()}/{name}")
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield open_page
    page.close()
    assert problems == []


def test_every_page_is_whole(visit, awkward_book):
    site, formulas = awkward_book / "html", 0
    for path in [site / "index.html", *site.glob("book/*.html"), *site.glob("notebooks/*.html")]:
        page = visit(path.relative_to(site).as_posix(), width=390)
        assert (
            page.locator("mjx-merror, .math:not(:has(mjx-container)), .wm :is(b, script, mjx-container)").count() == 0
        ), path
        assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth") and page.title() != "run", path
        assert "{cite" not in page.inner_text("article")
        assert page.evaluate(UNLINKED_EQUATIONS) == [], path
        formulas += page.locator("mjx-container").count()
        for link in map(urlparse, set(page.evaluate("[...document.links].map(link => link.href)"))):
            if link.scheme == "file":
                target = Path(unquote(link.path)).read_text(encoding="utf-8", errors="replace")
                assert not link.fragment or f'id="{link.fragment}"' in target, (path, link)
    assert formulas > 200


def test_urls_are_shown_as_text(visit):
    text = visit("notebooks/10_your_site.html").inner_text("article")
    assert all(url in text for url in ("/<b>x</b>", "/$x^$", "/a|b", "/{role}`x`"))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_results_take_the_colours_of_the_text(visit, theme):
    page = visit("notebooks/01_introduction.html")
    page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
    colours = page.evaluate("[...document.querySelectorAll('article, .wm td')].map(e => getComputedStyle(e).color)")
    assert len(colours) > 10 and len(set(colours)) == 1


def test_search_finds_a_chapter(visit):
    page = visit("search.html?q=fuzzifier")
    assert page.wait_for_selector("#search-results a[href*='02_fcmdd']").is_visible()


def test_the_phone_menu_opens(visit):
    page = visit("index.html", width=390)
    page.locator(".primary-toggle:visible").first.click()
    page.locator(".bd-sidebar-primary a", has_text="Glossary").click(timeout=5000)
    assert page.url.endswith("glossary.html")


@pytest.mark.parametrize(
    ("query", "first"),
    [("Figure 4", "03_clustering.html#thesis-fig-4"), ("Table VI", "05_profile_criteria.html#thesis-table-vi")],
)
def test_search_leads_straight_to_a_figure(visit, query, first):
    assert (
        visit(f"search.html?q={query}").wait_for_selector("#search-results li a").get_attribute("href").endswith(first)
    )


def test_search_puts_the_section_on_a_term_near_the_top(visit):
    page = visit("search.html?q=Wilcoxon")
    page.wait_for_selector("#search-results li:nth-child(3)")
    top = [link.get_attribute("href") for link in page.locator("#search-results li a").all()[:3]]
    assert any("c_hypothesis_testing" in link for link in top)


def test_a_slider_tells_its_value_and_moves_from_the_keyboard(visit):
    slider = visit("notebooks/02_fcmdd.html").locator(".wm:has(.wm-slider)").first
    control, before = slider.locator("input"), slider.locator("output").inner_text()
    assert control.get_attribute("aria-valuetext") == before
    control.press("ArrowRight")
    after = slider.locator("picture:visible").get_attribute("data-value")
    assert before != after == slider.locator("output").inner_text() == control.get_attribute("aria-valuetext")


def test_a_solution_unfolds(visit):
    solution = visit("notebooks/01_introduction.html").locator(".tag_solution").first
    assert not solution.locator(".cell_output").is_visible()
    solution.locator("summary").first.click()
    assert len(solution.locator(".cell_output").inner_text().split()) > 10


def test_an_equation_and_a_term_lead_to_their_definitions(visit):
    page = visit("notebooks/08_session_measures.html")
    page.locator("a.wm-equation", has_text="T10").first.click()
    assert page.url.endswith("02_fcmdd.html#eq-t10")
    page.locator("a.wm-term", has_text="medoid").first.click()
    assert "glossary.html#term-" in page.url


def test_the_scorecard_leads_to_a_figure_and_its_recorded_tab(visit):
    page = visit("notebooks/07_conclusions.html", width=390)
    claim = page.locator(".wm-claim").first
    assert claim.locator("p").first.bounding_box()["width"] > 280 and "NASA" in claim.inner_text()
    claim.locator("a").first.click()
    result = page.locator(f"#{urlparse(page.url).fragment}").first
    assert "Recorded" not in result.inner_text()
    result.get_by_role("tab", name="NASA").click()
    assert "Recorded on the NASA week" in result.inner_text()


def test_a_figure_is_legible_on_a_phone_and_enlarges(visit):
    page = visit("notebooks/08_session_measures.html", width=390)
    image = page.locator("#paper-fig-2 img").first
    drawing = Path(unquote(urlparse(image.evaluate("image => image.currentSrc")).path)).read_text(encoding="utf-8")
    scale = image.bounding_box()["width"] / float(re.search(r'width="([\d.]+)pt"', drawing)[1])
    assert scale * min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", drawing))) >= 10
    image.click()
    assert page.locator("dialog.wm-enlarged img").bounding_box()["width"] > 800
    page.get_by_role("button", name="Close").click()
    page.wait_for_selector("dialog.wm-enlarged", state="detached")


def test_sentences_in_a_table_keep_room_on_a_phone(visit):
    page = visit("notebooks/03_clustering.html", width=390)
    assert page.locator("td", has_text="ignoring the worst-fitting half").bounding_box()["width"] >= 150


def test_a_table_sorts_and_says_that_it_scrolls(visit):
    table = visit("notebooks/08_session_measures.html", width=390).locator("#paper-table-2 [role=tabpanel]").first
    table.get_by_role("button", name="printed ratio").click()
    assert table.locator("tbody tr").first.locator("td").last.inner_text() == "0.365"
    assert "Scroll" in table.locator(".wm-scroll").evaluate("box => getComputedStyle(box, '::before').content")


def test_more_rows_open(visit):
    result = visit("notebooks/10_your_site.html").locator(".wm:has(> .wm-more)").first
    shown, more = result.locator("tbody tr:visible").count(), int(result.locator(".wm-more").inner_text().split()[1])
    rows = result.element_handle()
    result.locator(".wm-more").click()
    assert sum(row.is_visible() for row in rows.query_selector_all("tbody tr")) == shown + more


def test_the_contents_drawer_closes_on_a_choice(visit):
    page = visit("notebooks/08_session_measures.html", width=390)
    page.locator(".secondary-toggle:visible").first.click()
    page.locator("dialog[open] a", has_text="Six different rulers").click()
    assert page.locator("dialog[open]").count() == 0 and page.url.endswith("#six-different-rulers")


def test_a_chapter_offers_its_notebook(visit):
    link = visit("notebooks/03_clustering.html").get_by_role("link", name="Download this notebook")
    notebook = nbformat.read(unquote(urlparse(link.evaluate("link => link.href")).path), 4)
    assert notebook.cells[0].source.startswith("# 3.")


def test_copying_an_example_leaves_out_the_prompts(visit):
    page = visit("book/api.html")
    page.evaluate("document.addEventListener('copy', () => window.copied = document.activeElement.value)")
    block = page.locator(".highlight:has-text('>>> import webmine')").first
    block.hover()
    block.locator(".copybtn").click()
    copied = page.evaluate("window.copied")
    assert "import webmine as wm" in copied and ">>>" not in copied
