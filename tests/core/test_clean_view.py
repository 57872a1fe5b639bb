from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.core.clean_view import clean_view
from timeloom.core.constraints.settings import Settings
from timeloom.core.decode import resolve
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.scores import Scores


def mention(text, words, kind=Kind.EVENT):
    start = text.index(words)
    return Mention("m", kind, start, start + len(words), words, "")


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("It was in-\nspected in Oc-\r\ntober.", "It was inspected in October."),
        ("A twenty-\nsix day trip on 2020-\n01-05.", "A twenty-six day trip on 2020-01-05."),
        ("It took six-\nteen hours.", "It took sixteen hours."),
        ("The \ufb02eet de\u00adparted.", "The fleet departed."),
        ("It fell on 2 May,[4] 1901 [5, 6].", "It fell on 2 May, 1901."),
        ("It fell in 1901.12 Nobody came.³", "It fell in 1901. Nobody came."),
        ("It **fell** on [_2 May_](https://example.org/1999/01/02).", "It fell on 2 May."),
        ("We ran `make 2020` at `09:10` (https://example.org/a).", "We ran at 09:10."),
        ("> It was in-\n> spected\n> today.", "It was inspected today."),
        ("It fell in\n\nPage 1 of 2\n\nMay.", "It fell in May."),
    ],
)
def test_cleaning(text, clean):
    assert clean_view(Document(text)).document.text == clean


@pytest.mark.parametrize(
    "text",
    [
        "The index closed at 2019.75 Monday, up 3.5 Percent.",
        "``We left,'' he said of `a' and `b'.",
        "Set max_open_files to 2 * 3 * 4, as in Fig.2 Above.",
        "It covers 10³ m² and [t]he rest.",
    ],
)
def test_a_clean_document_is_its_own_view(text):
    document = Document(text)
    assert clean_view(document).document is document


def test_a_found_mention_returns_to_the_original_text():
    document = Document("# Log\n\nIt was **in-\nspected**.[1]", extra={"mine": 1})
    view = clean_view(document)
    assert [block.kind for block in view.document.blocks] == ["heading", "paragraph"]
    found = replace(view.document, mentions=(mention(view.document.text, "inspected"),))
    restored = view.restore(found)
    assert restored.mentions[0].text == "in-\nspected"
    assert (restored.text, restored.extra) == (document.text, {"mine": 1})


def test_a_time_is_read_across_a_citation():
    text = "It fell on 2 May[4] 1901."
    document = Document(text, mentions=(mention(text, "2 May[4] 1901", Kind.TIME),))
    (time,) = resolve(Scores(document), Settings()).times
    assert (time.text, time.value) == ("2 May[4] 1901", "1901-05-02")


PIECES = ["\n", "\n\n", " ", "> ", "# ", "```\n", "**", "[1]", "in-\n", "\ufb01", "\u00ad", "`a`"]


@given(st.lists(st.sampled_from([*PIECES, "fell", "."]), min_size=1, max_size=12), st.data())
def test_a_given_mention_keeps_its_span_wherever_it_lies(pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    document = Document(text, mentions=(Mention("m", Kind.EVENT, start, end, text[start:end], ""),))
    view = clean_view(document)
    assert view.restore(view.document) == document
