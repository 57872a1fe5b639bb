"""Read the main text and the date of a saved web page."""

from __future__ import annotations

import copy
import logging
import warnings
from typing import Any

from timeloom.core.files.messages import file_error
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.formats.prose.builder import DocumentBuilder, check_length
from timeloom.core.formats.prose.html_text import add_html, drop, parse_html

with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never make
    import htmldate
    import trafilatura

_FURNITURE = "//nav | //body/footer | //*[@role='navigation' or @role='contentinfo']"
# A date in the running text is that of an event, so only what the page declares is taken.
_DECLARATIONS = (
    "//meta | //script[@type='application/ld+json'] | //*[@itemprop='datePublished']"
    " | //time[@pubdate or ancestor::header[ancestor::article or ancestor::main]"
    " or ancestor-or-self::*[contains(@class, 'publish') or contains(@class, 'byline')]]"
)
_SHORT_PAGE = 1_000


def read_web_page(file: InputFile) -> Results:
    for library in (trafilatura, htmldate):
        logging.getLogger(library.__name__).setLevel(logging.CRITICAL)
    tree = parse_html(file.text, file.name)
    date = None if file.date else _published(tree)
    builder = DocumentBuilder(file.name)
    try:
        if (main := _main_text(tree, file.name)) is not None:
            add_html(main, builder)
    except (RecursionError, ValueError) as error:
        raise file_error(file.name, None, f"the page is damaged: {error!s:.200}.") from None
    if not builder.text:
        cause = "the page has no text. If a script draws it, print it to PDF or copy its text."
        raise file_error(file.name, None, cause)
    notes = [f"Took {date}, when the page was published, as the document's date."] if date else []
    yield builder.document(file.stem, notes, date or file.date)


def _published(tree: Any) -> str | None:
    page = tree.makeelement("html")
    page.extend(map(copy.deepcopy, tree.xpath(_DECLARATIONS)))
    for element in page:
        element.tail = None
    date: str | None = htmldate.find_date(page, extensive_search=False, original_date=True)
    return date


def _main_text(tree: Any, name: str) -> Any:
    drop(tree, f"//script | {_FURNITURE}")
    if (body := tree.find("body")) is None:
        return None
    length = len(" ".join(body.text_content().split()))
    check_length(length, name)
    # Where it finds no main part, trafilatura keeps the paragraphs but drops headings and lists.
    if not body.xpath("//main | //article"):
        body.tag = "main"
        body.attrib.clear()
        tree.append(wrapper := tree.makeelement("body"))
        wrapper.append(body)
    options = trafilatura.settings.Extractor(comments=False, formatting=True)
    if length < _SHORT_PAGE:
        options.min_extracted_size = 1
    found = trafilatura.bare_extraction(tree, options=options)
    return None if found is None else found.body
