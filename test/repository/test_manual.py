"""The manual agrees with the product, and its links lead somewhere."""

import re

import pytest
from harness import ROOT, cuferry

PAGES = sorted(ROOT.glob("docs/**/*.md"))
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [(to, anchor) for to, anchor in links(page) if not to.exists() or anchor and anchor not in anchors(to)] == []


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_the_readme_lists_every_page(readme):
    assert set(PAGES) <= {to for to, _ in links(readme)}


def test_both_readmes_have_the_same_figures():
    english, chinese = (re.findall(r"\| (\d\.\d\d) \|", readme.read_text()) for readme in READMES)
    assert english and english == chinese


def test_the_page_of_options_is_current():
    page = ROOT / "docs/reference/options.md"
    assert page.read_text() == cuferry("options").stdout, f"cuferry options > {page}"
