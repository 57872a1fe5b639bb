from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.core.document import Document

PROSE = "The orchard was planted by two brothers, who sold its first crop at the county fair."


def layout(text, *kinds, **extra):
    return [
        (block.kind, text[block.start : block.end], block.level)
        for block in Document(text, extra=extra).blocks
        if (block.kind in kinds if kinds else block.kind.is_leaf)
    ]


def sentences(text):
    return [text[start:end] for start, end in Document(text).sentences]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markdown(ending):
    text = (
        "---\ntitle: Frost\ndate: 2023-04-02\n---\n# Frost\n\nLosses\n------\n\n"
        "- Buds froze\n  - Pears died\n\n```sh\n# heat\nrun\n```\n\n"
        "| Day | Work |\n|---|---|\n| 3 April | Fires burned. Fans ran. |\n"
    ).replace("\n", ending)
    assert layout(text) == [
        ("field", "title: Frost", 0),
        ("field", "date: 2023-04-02", 0),
        ("heading", "Frost", 1),
        ("heading", "Losses", 2),
        ("list_item", "Buds froze", 0),
        ("list_item", "Pears died", 1),
        ("table_row", "| Day | Work |", 0),
        ("table_row", "| 3 April | Fires burned. Fans ran. |", 0),
    ]
    assert sentences(text)[-1] == "| 3 April | Fires burned. Fans ran. |"


@pytest.mark.parametrize("title", ["Later years", "HOSPITAL COURSE:", "3 May 2021"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_short_line_over_a_paragraph_is_a_heading(title, gap):
    assert layout(gap.join([PROSE, title, PROSE]), "heading") == [("heading", title, 1)]


@pytest.mark.parametrize(
    "stamp",
    ["09:1{}", "2021-03-0{} 10:00", "3/1{}:", "{} March 2021 -", "Jun {} 09:10:11", "195{}:"],
)
def test_each_log_entry_is_an_item(stamp):
    lines = [f"{stamp.format(n)} the pump stopped and the crew went to look" for n in (1, 2, 3)]
    assert layout("\n".join(lines)) == [("list_item", line, 0) for line in lines]


def test_rows_with_tabs_and_fields_with_tabs():
    text = "Ward:\tEast\nBed:\t4\n\nDay\tWork\n3 May\tIt rained. We left."
    assert [kind for kind, *_ in layout(text)] == ["field", "field", "table_row", "table_row"]


def test_pasted_messages_follow_one_another():
    new = "From: Ada\nSent: 4 May 2021 09:00\nTo: Bo\n\nIt arrived.\n\nThanks\nAda"
    old = "-----Original Message-----\nFrom: Bo\nSent: 1 May 2021 10:00\n\nIt left."
    text = f"{new}\n\n{old}"
    assert layout(text, "message", "heading") == [("message", new, 0), ("message", old, 1)]
    assert ("field", "Sent: 1 May 2021 10:00", 0) in layout(text)


def test_quoted_messages_nest():
    inner = "On 1 May 2021, Cy wrote:\n>> It left."
    opening = "On Mon, 3 May 2021 at 09:00, Bo <bo@example.org>\nwrote:"
    outer = f"{opening}\n> It was\n> late.\n>\n> {inner}"
    text = f"It came.\n\n{outer}\n\nGood."
    assert layout(text, "message") == [("message", outer, 1), ("message", inner, 2)]
    assert layout(text, "field")[0] == ("field", opening, 0)
    assert "It was\n> late." in sentences(text)


def test_a_quotation_in_prose_is_no_message():
    assert not layout("On 3 May 1921 she wrote:\n\nThe frost came.\n\n> It was cold.", "message")


def test_a_sentence_runs_on_past_a_footer():
    text = f"{PROSE} It was sold in\n\nPage 1 of 2\n\nMay 1950. It closed."
    assert sentences(text)[1] == "It was sold in\n\nPage 1 of 2\n\nMay 1950."


def test_stored_blocks_win_and_their_asides_add():
    text = "It froze. Buds died\n\nWe left.[2] Then3 it thawed."
    stored = [
        {"kind": "heading", "start": 0, "end": 9, "level": 2},
        {"kind": "aside", "start": 37, "end": 38},
    ]
    assert layout(text, blocks=stored)[0] == ("heading", "It froze.", 2)
    assert layout(text, blocks=stored)[1][1] == "Buds died"
    assert [piece for _, piece, _ in layout(text, "aside", blocks=stored)] == ["[2]", "3"]


@pytest.mark.parametrize(
    "stored",
    [
        7,
        "heading",
        [None, {"kind": []}, {"kind": "verse", "start": 0, "end": 2}],
        [{"kind": "heading", "start": 0, "end": 99}, {"kind": "aside", "start": "0", "end": 2}],
    ],
)
def test_what_is_no_block_is_passed_over(stored):
    assert layout("It froze.", blocks=stored) == [("paragraph", "It froze.", 0)]


def test_copies_share_their_blocks_until_the_stored_ones_change():
    document = Document("It froze.")
    assert replace(document, extra={"a": 1}).blocks is document.blocks
    stored = [{"kind": "heading", "start": 0, "end": 9}]
    assert replace(document, extra={"blocks": stored}).blocks[0].kind == "heading"


PIECES = ["\n", "\n", "\r\n", "\f", " ", "\t", "> ", "# ", "- ", "|", "```", "---", "**", "[1]"]
PIECES += ["From: A", "Sent: B", "On 1 May 2021, A wrote:", "It fell.", "Plan:", "Page 1", "09:10"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_blocks_are_in_order_and_hold_the_sentences(text):
    document = Document(text)
    assert all(0 <= block.start < block.end <= len(text) for block in document.blocks)
    leaves = [block for block in document.blocks if block.kind.is_leaf]
    assert all(left.end <= right.start for left, right in pairwise(leaves))
    for start, end in document.sentences:
        assert any(block.start <= start and end <= block.end for block in leaves)
