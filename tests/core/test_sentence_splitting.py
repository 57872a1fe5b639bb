import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.core.candidates import MAX_PARTNERS, candidate_pairs
from timeloom.core.corpora.load import load_corpus
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Kind, Mention
from timeloom.core.text.sentences import MAX_SENTENCE_WORDS, split_sentences, split_words


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Li of Acme Corp. left the U.S. on Jan. 5.", "She came back."],
        ["Det. Sgt. Okoro left at 9.35am.", "He met Gov. Hale and Lt. Col. Ruiz."],
        ["It sold two programs.", "iPhoto was new.", "2007 was a good year."],
        ["``We are leaving.''", "The crowd cheered; Police did not."],
        ["\u201cWe left.\u201d", "He didn\u2019t go."],
    ],
)
def test_abbreviations_and_quotes(parts):
    assert sentences(" ".join(parts)) == parts


def test_headings_and_list_items_stand_alone():
    text = (
        "Flood report\nThe river rose through the night and broke its banks.\n"
        "- pumps failed\n2. Crews left"
    )
    assert sentences(text) == [
        "Flood report",
        "The river rose through the night and broke its banks.",
        "pumps failed",
        "Crews left",
    ]


@pytest.mark.parametrize("width", [40, 60, 72, 80])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wrapping_lines_changes_no_sentence(width, ending):
    for sample in samples():
        text = sample.document.text
        lines = [textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n")]
        assert sentences("\n".join(lines).replace("\n", ending)) == sentences(text)


@given(st.text(alphabet="aB .!?\n\r-'`\"1:\U0001f389\u00a0", max_size=60))
def test_sentences_are_in_order_and_lose_no_letter(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert sum(text[start:end].count("a") for start, end in spans) == text.count("a")


def test_an_endless_list_of_verbs_gets_a_bounded_number_of_pairs():
    text = "ran " * 1000
    spans = split_sentences(text)
    assert max(len(split_words(text, *span)) for span in spans) == MAX_SENTENCE_WORDS
    verbs = [Mention(f"e{n}", Kind.EVENT, 4 * n, 4 * n + 3, "ran", "") for n in range(1000)]
    assert len(candidate_pairs(verbs, spans, 1, dct=False)) <= 1000 * MAX_PARTNERS


def test_candidates_cover_the_dense_training_pairs(corpora):
    gold, found = set(), set()
    for document in load_corpus("timebank-dense", "train").documents:
        pairs = candidate_pairs(document.events, split_sentences(document.text), 1, dct=False)
        events = {event.id for event in document.events}
        links = [(link.source, link.target) for link in document.relations]
        found |= {(document.id, *pair) for pair in pairs}
        gold |= {(document.id, *pair) for pair in links if events.issuperset(pair)}
    assert len(gold) == 4032
    assert gold <= found
    assert len(found - gold) < 50


HEADLINE = (
    "Harbour board votes to close the old cannery on the north quay after a second fire there"
)
LEAD = "The board of Port Ellery " + "met and argued and " * 8 + "voted on Monday."


@pytest.mark.parametrize(
    "lines", [(HEADLINE, LEAD), (HEADLINE, "Tuesday, April 11, 2023", "The board met.")]
)
def test_a_long_headline_is_no_wrapped_line(lines):
    text = "\n".join(lines)
    assert tuple(text[start:end] for start, end in split_sentences(text)) == lines


def test_a_date_on_a_line_of_its_own_may_be_wrapped():
    text = f"{HEADLINE}\nTuesday, April 11, 2023\nand to sell the land."
    assert len(split_sentences(text)) == 1
