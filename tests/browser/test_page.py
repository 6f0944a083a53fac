"""The report in headless Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

GATE = Path(__file__).parents[1] / "report/targets/gate.c"
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync"
)
UNIT_NAME = "<i id=forged>'\"&lt;<svg onload=alert(1)>.txt"
INPUT = "</pre></code><script>alert(1)</script><b id=forged>"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser, build, fuzz, lpcfuzz, tmp_path):
    (tmp_path / UNIT_NAME).write_text("a\nb\n<i id=forged>branch\nd\ne\nf\n")
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/fails").write_text(INPUT)
    (tmp_path / "seeds/passes").write_text("x" + INPUT)
    options = ["--seeds", "seeds", "--runs", 0, "--", UNIT_NAME]
    folder = fuzz(build(GATE), *options, out="<b id=forged>").folder
    lpcfuzz("report", folder)
    browser.get((folder / "report.html").as_uri())
    return browser


def select(page, selector):
    return page.find_elements(By.CSS_SELECTOR, selector)


def test_markup_in_inputs_and_names_stays_text(page):
    assert not select(page, "#forged, script, img, [onload], [onerror]")
    assert "<b id=forged>" in page.title
    assert UNIT_NAME in select(page, "#guest summary")[0].text
    assert "<i id=forged>branch" in select(page, "#frontier")[0].text
    assert "x</pre></code><script>alert(1)" in select(page, "#frontier")[0].text
    select(page, "#findings summary")[0].click()
    assert "<img src=x onerror=alert(1)>" in select(page, "#findings pre")[0].text
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_the_frontier_links_to_its_line_and_unreached_lines_stand_out(page):
    select(page, "#frontier a")[-1].click()
    assert "branch" in select(page, ":target")[0].text
    reached, unreached = (select(page, f"#guest tr[id$=l{line}]")[0] for line in (3, 4))
    colours = {row.value_of_css_property("background-color") for row in (reached, unreached)}
    assert len(colours - {"rgba(0, 0, 0, 0)"}) == 2


def test_a_narrow_window_needs_no_sideways_scrolling(page):
    page.set_window_size(420, 800)
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_comparison_has_both_runs_on_one_chart(browser, lpcfuzz, tmp_path):
    lpcfuzz("demo", "--runs", 100_000, "--seed", 1, "--out", "both")
    lpcfuzz("report", "both")
    browser.get((tmp_path / "both/report.html").as_uri())
    edges, everything = select(select(browser, "svg")[0], ".curve")
    assert edges.value_of_css_property("stroke") != everything.value_of_css_property("stroke")
    assert everything.rect["height"] > edges.rect["height"] > 0
