import csv
import io
import re
import shutil
import subprocess

import pytest

from reproof.paper import compile_html
from reproof.paper.built import BuiltStudy, counts
from reproof.paper.web.dag import place_steps
from reproof.paper.web.downloads import spreadsheet_cells
from reproof.paper.web.filters import FILTERS, filters_passed
from reproof.tables.record import Number, Panel, Row, Table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--no-sandbox", "--disable-background-networking", "--disable-component-update"]
STEPS = {"clean": [], "draw": [], "fit": ["clean"], "paper": ["fit", "draw", "clean"]}
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Playwright is not told when Firefox takes a page from its cache, and would wait for ever.
NO_PAGE_CACHE = {"browser.sessionhistory.max_total_viewers": 0}
WIDTHS = [1280, 390, 320]
LONG = " + ".join(f"x_{{{index}}}" for index in range(30))
MORE_PROSE = rf"""
\begin{{equation}} y = {LONG} \end{{equation}}
\begin{{align}} y &= {LONG} \\ z &= 1 \end{{align}}
"""
# The words, of ordinary length, whose letters stand on more than one line.
BROKEN_WORDS = """() => {
  const broken = [], range = document.createRange();
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const words = /\\b\\w{2,20}\\b/g;
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(words)) {
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
  }
  return broken;
}"""
IS_IN_VIEW = """element => {
  const box = element.getBoundingClientRect();
  const found = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  return box.left >= 0 && box.right <= innerWidth && element.contains(found);
}"""


def page_of(sample, *studies):
    sample.assemble(*studies)
    compile_html(sample.project, sample.config, STEPS)
    return sample.project.results / "paper.html"


def with_long_equations(sample):
    prose = (sample.project.root / "paper/sections/wages.tex").read_text(encoding="utf-8")
    sample.write("paper/sections/wages.tex", prose + MORE_PROSE)
    return sample


@pytest.fixture(scope="module")
def file(finished, tmp_path_factory):
    return page_of(with_long_equations(finished.copy(tmp_path_factory.mktemp("html") / "first")))


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    if not (program := CHROMIUM if request.param == "chromium" else FIREFOX):
        pytest.skip(f"{request.param} is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "chromium":
            launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        else:
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            launched = playwright.firefox.launch(
                executable_path=program, channel="moz-firefox", firefox_user_prefs=NO_PAGE_CACHE
            )
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def tab(browser):
    from playwright.sync_api import Error

    try:
        return browser.new_page()
    except Error as error:
        # Playwright 1.66 sends a command that Firefox 153 lacks. Playwright 1.59 does not.
        if "unknown command" not in error.message:
            raise
        pytest.skip(f"this Playwright cannot drive this Firefox: {error.message}")


@pytest.fixture
def page(tab, file, request):
    """The paper, newly opened as a file, at the test's `width` if it has one."""
    width = request.node.callspec.params.get("width", WIDTHS[0])
    tab.goto("about:blank")
    tab.set_viewport_size({"width": width, "height": 700})
    tab.goto(file.as_uri())
    return tab


@pytest.fixture
def chromium(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot do this through WebDriver BiDi")
    return browser


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def shown_and_counted(page):
    return page.locator("#cells tbody tr:visible").count(), page.inner_text("#count")


def pasted(page):
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("Control+v")
    return page.locator("textarea").last.input_value()


def test_the_file_stands_alone_and_its_links_lead_somewhere(file, sample):
    text = file.read_text(encoding="utf-8")
    addresses = re.findall(r'(?:src|href)="(.*?)"', text)
    assert all(address.startswith(("#", "data:")) for address in addresses)
    anchors = re.findall(r' id="(.*?)"', text)
    assert len(anchors) == len(set(anchors))
    assert {address[1:] for address in addresses if address[0] == "#"} <= set(anchors)
    assert page_of(with_long_equations(sample)).read_bytes() == file.read_bytes()


@pytest.mark.parametrize(
    "prose",
    ["N", "$x = N$", r"$\frac{N}{x}$", r"$\mathbf{N}$", r"$\text{of N}$", "$x^N$", r"\texttt{N}"],
)
def test_a_result_shows_its_value_wherever_it_stands(sample, prose):
    prose = prose.replace("N", r"\result[4]{ols/all/educ/estimate}")
    sample.write("paper/sections/wages.tex", f"Before {prose} after.")
    passage = re.search("Before (.*) after", page_of(sample, "wages").read_text(), re.DOTALL)[1]
    assert re.findall(r"[\d.]{3,}|&#\d+;", re.sub("<.*?>", "", passage)) == ["0.5981"]


def test_without_scripts_the_filters_and_the_tooltips_still_work(chromium, file):
    page = chromium.new_page(java_script_enabled=False)
    page.goto(file.as_uri())
    rows = page.locator("#cells tbody tr:visible")
    assert rows.count() == 12
    page.select_option("#verdict", "inexact")
    assert rows.count() == 8
    page.select_option("#study", label="wages")
    assert rows.count() == 4
    page.select_option("#verdict", "mismatch")
    assert "digits swapped" in rows.inner_text()
    number = page.locator("p > .keyed").first
    number.hover()
    assert "0.59812" in number.evaluate("one => getComputedStyle(one, '::after').content")


def test_escape_does_not_return_to_a_place_that_the_reader_left(page):
    number = page.locator("td .keyed").last
    number.focus()
    page.keyboard.press("c")
    page.locator("#search").focus()
    page.locator("nav a").first.focus()
    page.keyboard.press("Escape")
    assert not number.evaluate("one => one === document.activeElement")


@pytest.mark.parametrize("width", WIDTHS)
def test_the_contents_and_the_checks_are_within_reach(page, width):
    number = page.locator("td .keyed").last
    number.focus()
    page.keyboard.press("c")
    assert page.locator("nav a:focus").evaluate(IS_IN_VIEW)
    page.keyboard.press("Escape")
    assert number.evaluate("one => one === document.activeElement")
    page.keyboard.press("/")
    assert page.locator("#search:focus").evaluate(IS_IN_VIEW)
    assert page.input_value("#search") == ""

    assert page.locator("#to-checks").evaluate(IS_IN_VIEW)
    if width < WIDTHS[0]:
        page.click(".bar button")
    page.click("nav >> text=Wages and schooling")
    assert page.locator("h2", has_text="Wages and schooling").evaluate(IS_IN_VIEW)
    assert page.is_visible("nav") == (width == WIDTHS[0])
    page.keyboard.press("Tab")
    assert focused(page) == "Contents"


def test_a_table_is_one_stop_with_arrow_keys_inside(page):
    page.locator(".exhibit td .keyed").first.focus()
    moves = [("ArrowRight", "−1.975"), ("ArrowDown", "(0.02)"), ("End", "(0.02)")]
    moves += [("ArrowUp", "0.60***"), ("ArrowLeft", "−1.975"), ("Tab", "Copy")]
    moves += [("ArrowRight", "Download CSV"), ("Shift+Tab", "−1.975")]
    for key, reached in moves:
        page.keyboard.press(key)
        assert focused(page) == reached, key


def test_every_count_of_the_scorecard_opens_its_rows(page):
    links = page.locator("a[data-verdict]:not(.legend)")
    opened = links.evaluate_all(
        """links => links.map(link => {
          link.click();
          const rows = [...document.querySelectorAll("#cells tbody tr")];
          return [link.textContent, String(rows.filter(row => row.offsetParent).length)];
        })"""
    )
    assert len(opened) > 30
    assert all(count == rows for count, rows in opened)
    page.locator("td a[data-study=wages][data-verdict=mismatch]").click()
    assert shown_and_counted(page) == (1, "1 of 12")
    assert page.locator("#cells tbody tr:visible code").evaluate(IS_IN_VIEW)
    page.locator("td a", has_text="of").first.click()
    assert page.url.endswith("#claims-wages")
    page.locator("a.mark.exact").first.click()
    assert page.is_visible("tr:target")


def test_the_filters_count_as_the_scorecard_does(finished):
    study = BuiltStudy("wages", "", finished.project.output("wages"))
    passed = [name for check in study.checks for name in filters_passed(check)]
    names = FILTERS.keys() - {"inexact"}
    assert {name: passed.count(name) for name in names} == {n: counts([study])[n] for n in names}


def test_one_tooltip_gives_the_key_the_printed_value_and_the_reason(page, finished):
    assert page.inner_text("h1") == finished.awkward
    assert "config/studies/s.yaml, from data/raw/s.csv" in page.inner_text(".behind")
    tooltip = page.get_by_role("tooltip")
    page.locator("p > .keyed").first.focus()
    for said in ("ols/all/educ/estimate", "0.59812", "Printed 0.60 in Table 1: exact"):
        assert said in tooltip.inner_text()
    page.locator(".equation .keyed").hover()
    assert "Accepted: digits swapped." in tooltip.inner_text()
    assert "0.59812" not in tooltip.inner_text()
    page.locator("p > .keyed.explained").first.hover()
    assert "given by all the rows: rows is 1,389." in tooltip.inner_text()
    page.keyboard.press("Escape")
    assert not tooltip.is_visible()


def test_search_ignores_spaces_and_kinds_of_minus_and_can_be_cleared(page):
    for words, found in {"0.60 ": 2, "-1.97": 2, "−1.79": 2, "wages 1389": 1, "none": 0}.items():
        page.fill("#search", words)
        assert shown_and_counted(page) == (found, f"{found} of 12")
    page.select_option("#verdict", "exact")
    page.click("text=Clear")
    assert shown_and_counted(page) == (12, "12 of 12")


def test_back_restores_the_filters_and_their_count(page, file):
    page.select_option("#verdict", "inexact")
    page.fill("#search", "educ")
    (elsewhere := file.with_name("elsewhere.html")).write_text("<p>Elsewhere")
    page.goto(elsewhere.as_uri())
    page.evaluate("history.back()")
    page.wait_for_selector("#count:text('4 of 12')")
    assert shown_and_counted(page) == (4, "4 of 12")
    page.click("a.legend[data-verdict=mismatch]")
    assert shown_and_counted(page) == (2, "2 of 12")
    page.evaluate("history.back()")
    page.wait_for_selector("#count:text('4 of 12')")
    assert page.input_value("#search") == "educ"


def test_a_table_is_copied_as_rows(page):
    exhibit = page.locator(".exhibit").first
    assert "\n" not in exhibit.locator("tbody tr").nth(2).inner_text().strip()
    exhibit.get_by_text("Copy").click()
    lines = pasted(page).splitlines()
    assert lines[:2] == ["\tLeast squares\t\tIV", "Sample\tNon-oil\tIntermediate\tOECD"]
    assert lines[3].endswith("\t0.60***\t-1.975\t0.60***")
    exhibit.locator("tbody tr").nth(4).evaluate("row => getSelection().selectAllChildren(row)")
    page.keyboard.press("Control+c")
    assert pasted(page) == "Observations\t1388\t1388\t\n"


def test_tables_and_figures_can_be_downloaded(chromium, page, file):
    def downloaded(name):
        with page.expect_download() as started:
            page.click(f'a[download="{name}"]')
        assert started.value.suggested_filename == name
        return started.value.path().read_bytes()

    for name in ("tables/main.tex", "figures/line.pdf", "figures/line.svg"):
        assert (
            downloaded(f"wages-{name.split('/')[1]}") == (file.parent / "wages" / name).read_bytes()
        )
    rows = list(csv.reader(io.StringIO(downloaded("wages-main.csv").decode("utf-8-sig"))))
    assert rows[-1] == ["p-value", "<0.001", "<0.01", "1.49e-12"]
    assert page.locator(".reproof-table").count() == page.get_by_text("Download CSV").count()


def test_a_spreadsheet_is_given_no_formula_and_no_negative_standard_error():
    cells = ["@SUM(A1)", "\t+1+1", "-A1", Number("", 0.25, "0.25", "()"), Number("", -2, "−2,000")]
    table = Table("", [Row("=1+1", ["a\n=b"])], [Panel([Row("=A1", cells)], "=B2")])
    assert spreadsheet_cells(table) == [
        [" =1+1", "a =b", "", "", "", ""],
        [" =B2", "", "", "", "", ""],
        [" =A1", " @SUM(A1)", " +1+1", " -A1", "\xa0(0.25)", "-2000"],
    ]


@pytest.mark.parametrize("width", WIDTHS[1:])
def test_on_a_phone_labels_and_equation_numbers_stay_in_view(page, width):
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(BROKEN_WORDS) == []
    wide = page.locator(".exhibit", has_text="3 by 20").locator(".scrolls")
    wide.evaluate("box => { box.scrollIntoView(); box.scrollLeft = 900 }")
    assert wide.get_by_text("Row 1").evaluate(IS_IN_VIEW)
    numbers = page.locator(".equation .number").all()
    assert [number.text_content() for number in numbers] == [f"({n})" for n in range(1, 7)]
    for number in numbers:
        number.evaluate("one => scrollBy(0, one.getBoundingClientRect().top - 300)")
        assert number.evaluate(IS_IN_VIEW), number.text_content()


def test_a_tap_opens_a_tooltip(chromium, file):
    page = chromium.new_page(viewport={"width": 320, "height": 700}, has_touch=True)
    page.goto(file.as_uri())
    page.locator("p > .keyed").first.tap()
    assert "0.59812" in page.inner_text("#tooltip")
    box = page.locator("#tooltip").bounding_box()
    assert 0 <= box["x"] <= 320 - box["width"]


def test_in_print_a_caption_stays_with_its_table(chromium, page):
    # Pages of several heights end in different places.
    for height in ("4.5in", "5.5in", "7in"):
        printed = page.pdf(width="8.3in", height=height)
        text = subprocess.run(["pdftotext", "-", "-"], input=printed, capture_output=True).stdout
        sheets = text.decode().split("\f")
        captioned = [
            one.partition(c)[2] for one in sheets for c in re.findall(r": \d+ by \d+", one)
        ]
        assert len(captioned) == 4
        assert all("Row 0" in rest or "A long label" in rest for rest in captioned)
        assert "1069.103" in text.decode() and "1002.119" in text.decode()


def test_steps_follow_their_needs_and_no_edge_runs_through_a_box():
    boxes = place_steps(STEPS)
    assert all(boxes[need].x < boxes[step].x for step in STEPS for need in STEPS[step])
    assert len({boxes[step].y for step in ("clean", "draw", "fit")}) == 3
