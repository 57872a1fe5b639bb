import random
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from lxml import html

from tests.core.timeline.timeline_stories import dated, inferred, link, stated, story
from timeloom.core.assertion import decide_assertions
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, ROOT, Assertion, Document, Provenance, TreeEdge
from timeloom.core.metrics.timeline import TimelineCounts, timeline_counts
from timeloom.core.relations.algebra import MATRES, NEWS, TIMEML, TREE
from timeloom.core.render.arrangement import Arrangement, Tie
from timeloom.core.render.folding import MOST_NODES, fold_tree
from timeloom.core.render.page import html_page
from timeloom.core.render.scene import Text
from timeloom.core.render.timeline_scene import opens_on_main_events, timeline_scene
from timeloom.core.render.tree_scene import DERIVED_NOTE, FOLD, tree_scene
from timeloom.core.scores import NodeScores
from timeloom.core.timeline.answer import answer
from timeloom.core.timeline.build import build_timeline, timeline_of
from timeloom.core.timeline.phrases import phrase
from timeloom.core.timeline.rows import timeline_rows
from timeloom.core.timeline.value_labels import value_label

EVENTS = " ".join(f"[e{number}]" for number in range(10))
TIMES = "{a=2024-05} {b=2024-05-12} {c=2024-05-13} {d=2024-05-14TEV} {then} {f=1999}"
STARTS_FIRST = MATRES.meanings["BEFORE"]


def random_timeline(seed):
    dice = random.Random(seed)
    dates = [None, "2024-05-12", "2024-05-14", "2024-05-14T23:50"]
    bare = story(f"{EVENTS} {TIMES}", date=dice.choice(dates))
    labels = dice.choice([NEWS, TIMEML])
    links = []
    for _ in range(dice.randrange(25)):
        source, target = dice.choice(bare.events).id, dice.choice([*bare.by_id, DCT, DCT])
        links.append(link(f"{source} {dice.choice(labels.labels)} {target}", dice.uniform(0.5, 1)))
    return build_timeline(replace(bare, relations=tuple(links)))


def arranged(timeline, nodes=None):
    return Arrangement(
        timeline, [e for e in timeline.document.events if not nodes or e.id in nodes]
    )


def words(marks):
    return ["".join(run.text for run in mark.runs) for mark in marks if isinstance(mark, Text)]


def apart(first, second):
    return any(
        min(a + size, b + other) - max(a, b) < 0.01
        for a, size, b, other in (
            (first.x, first.width, second.x, second.width),
            (first.y, first.height, second.y, second.height),
        )
    )


def test_the_picture_has_the_rows_order_and_only_true_arrows():
    for seed in range(150):
        timeline = random_timeline(seed)
        scene = timeline_scene(timeline, timeline.document.events)
        downwards = [item.id for item in sorted(scene.items, key=lambda item: item.area.y)]
        assert downwards == [row["id"] for row in timeline_rows(timeline)]
        for above, below in combinations(downwards, 2):
            assert not timeline.points.entails(below, STARTS_FIRST, above), seed
        for arrow in scene.connections:
            assert timeline.points.entails(arrow.source, STARTS_FIRST, arrow.target), seed


def life(date=None):
    marked = "He [fought] in {431 BC=BC0431}, [fled], [wrote] and [died]. Her aunt had [gout]."
    tree = [TreeEdge(node, DCT, "DEPENDS_ON") for node in ("fought", "fled", "wrote")]
    minor = {edge.child: {"main": False} for edge in tree}
    return dated(
        story(marked, date=date, tree=tree, gout={"extra": {"experiencer": "other"}}, **minor),
        fought=stated("BC0431", "431_BC"),
        fled=EventDate(),
        wrote=inferred("BC0420"),
        died=stated("BC0400"),
        gout=stated("1931", end="1934"),
    )


@pytest.mark.parametrize("date", [None, "2024-05-14"])
def test_the_axis_tells_stated_dates_from_inferred(date):
    document = life(date)
    scene = timeline_scene(document.timeline, document.events)
    captions = [m.runs[0] for m in scene.backdrop if isinstance(m, Text) and m.align == "end"]
    assert [(run.text, run.style) for run in captions] == [
        *(("431 BC", "b"), ("no date", ""), ("420 BC", "i")),
        *(("400 BC", "b"), ("1931 to 1934", "b")),
    ]
    assert any("Document date" in text for text in words(scene.backdrop)) == bool(date)
    assert "someone else" in words(scene.items[-1].marks)[0]


def test_the_page_tells_stated_dates_from_inferred():
    page = html.fromstring(html_page(life()))
    marks = {mark.text: mark for mark in page.xpath("//mark")}
    assert "stated" in marks["fought"].classes and marks["fought"].get("data-source") == "431_BC"
    assert "inferred" in marks["wrote"].classes and "other" in marks["gout"].classes
    assert [cell.text for cell in page.xpath("//tbody/tr[1]/td")[:2]] == [
        "in 431 BC",
        "stated by \u201c431 BC\u201d, 90% sure",
    ]


def test_no_view_hides_an_event_whose_date_is_stated():
    document = life()
    assert fold_tree(document).children[DCT] == ["fought"]
    fought, fled, _, died, _ = document.events
    assert opens_on_main_events([fled, died] * 20)
    assert not opens_on_main_events([fought, died] * 20)


@pytest.mark.parametrize(
    ("value", "label"),
    [
        *(("P2D", "2 days"), ("PT1H30M", "1 hour 30 minutes"), ("PXY", "some years")),
        *(("P2CE", "2 centuries"), ("PRESENT_REF", "the present"), ("P2Z", "P2Z")),
        *(("BC0044-03-15", "15 Mar 44 BC"), ("0079", "AD 79"), ("198", "the 1980s")),
        *(("11", "the 12th century"), ("20XX", "the 21st century"), ("190", "the 1900s")),
        ("BC02", "the 3rd century BC"),
        *(("XXXX-03-05", "5 Mar"), ("XXXX-WXX-1", "Monday"), ("XXXX-XX-XXT09:30", "09:30")),
        *(("2024-05-14TEV", "14 May 2024, evening"), ("2024-05-14T09", "14 May 2024, 09:00")),
        *(("2024-W07-WE", "the weekend of week 7 of 2024"), ("2024-SU", "summer 2024")),
    ],
)
def test_a_value_is_put_in_words(value, label):
    assert value_label(value) == label


def test_rows_never_overlap_and_stay_in_the_picture():
    for seed in range(60):
        timeline = random_timeline(seed)
        scene = timeline_scene(timeline, timeline.document.events)
        areas = [item.area for item in scene.items]
        assert all(apart(*pair) for pair in permutations(areas, 2))
        assert all(a.x + a.width <= scene.width and a.y + a.height <= scene.height for a in areas)


def test_implied_links_are_not_drawn_and_hidden_events_still_order():
    timeline = timeline_of(story(EVENTS, "e0 BEFORE e1", "e1 BEFORE e2", "e0 BEFORE e2"))

    def arrows(*nodes):
        plan = arranged(timeline, nodes)
        return [(a.nodes[0], tie, b.nodes[0]) for a, tie, b in plan.arrows]

    assert arrows("e0", "e1", "e2") == [("e0", Tie.BEFORE, "e1"), ("e1", Tie.BEFORE, "e2")]
    assert arrows("e0", "e2") == [("e0", Tie.BEFORE, "e2")]


def test_simultaneous_events_stack_and_inclusion_nests():
    plan = arranged(timeline_of(story(EVENTS, "e0 SIMULTANEOUS e1", "e3 INCLUDES e1")))
    assert [(s.nodes, s.nested) for s in plan.stacks[:2]] == [(["e3"], 1), (["e0", "e1"], 0)]
    assert not plan.arrows


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "It rained, and the old dam [burst] on Sunday. Nobody knew.",
            "the old dam burst on Sunday",
        ),
        ("When it ended, Dr. May [left] the U.S. office", "Dr. May left the U.S. office"),
        ("Summary\n\n[Sales] fell (again).", "Sales fell"),
        ("[Go]", "Go"),
        ("## Early life\nAda [left] home\n## Career", "Ada left home"),
        ("The **old** mill\u00b9\u00b2 [fell] in 1976.\u00b3", "The old mill fell in 1976"),
        ("Police [con-\nfirmed] the toll.", "Police confirmed the toll"),
    ],
)
def test_a_phrase_stays_within_its_clause(marked, expected):
    document = story(marked)
    assert str(phrase(document, document.events[0])) == expected


def test_negated_and_hypothetical_events():
    findings = {name: {"type": "PROBLEM"} for name in ("fever", "chills", "cough", "rash")}
    document = story(
        "She denies [fever], [chills] or [cough] but has a [rash]. It may [spread], or not [heal].",
        **findings,
        spread={"modality": "may"},
        heal={"polarity": "POS", "modality": "will"},
    )
    assert [event.status for event in decide_assertions(document).events] == [
        *[Assertion.NEGATED] * 3,
        *(Assertion.ASSERTED, Assertion.HYPOTHETICAL, Assertion.ASSERTED),
    ]


def test_what_has_ended_did_occur():
    guessed = {"polarity": "NEG", "confidence": 0.9, "type": "PROBLEM"}
    document = story(
        "The [fever] and [cough] gradually resolved. There was no [rash] and the drug was stopped. "
        "Tests showed resolution of the [effusion]. She had no [pain], and the drip stopped. "
        "The [itch] ceased.",
        **dict.fromkeys(("fever", "cough", "rash", "effusion", "pain"), guessed),
        itch=guessed | {"provenance": Provenance.PERSON},
    )
    negated = [e.text for e in decide_assertions(document).events if e.status is Assertion.NEGATED]
    assert negated == ["rash", "pain", "itch"]


def test_cues_overrule_a_model_but_not_a_person():
    guessed = {"polarity": "POS", "confidence": 0.9}
    document = story(
        "She did not [tell] us that it would [close]. He did not [go].",
        tell=guessed,
        close=guessed,
        go=guessed | {"provenance": Provenance.PERSON},
    )
    found = [event.status for event in decide_assertions(document).events]
    assert found == [Assertion.NEGATED, Assertion.HYPOTHETICAL, Assertion.ASSERTED]


def test_an_answer_reads_forwards_and_names_its_weakest_link():
    links = link("e1 AFTER e0", 0.9), link("e1 BEFORE e2", 0.6)
    timeline = build_timeline(story(EVENTS, *links))
    found = answer(timeline, "e2", "e0")
    assert (found.verb, found.weakest) == ("is after", 0.6)
    assert [(s.source.event, s.verb, s.target.event) for s in found.steps] == [
        ("e0", "is before", "e1"),
        ("e1", "is before", "e2"),
    ]
    assert answer(timeline, "e0", "e5").verb is None


def family():
    edges = [("e0", DCT), ("e1", "e0"), ("e2", "e0"), ("e3", "e2"), ("e4", "e5"), ("e5", "e4")]
    tree = [TreeEdge(child, parent, "AFTER") for child, parent in edges]
    return story(EVENTS, tree=tree, e2={"main": False}, e3={"main": False})


def test_minor_events_are_folded_until_asked_for():
    document = family()
    tree = fold_tree(document)
    assert (list(tree.children), tree.hidden["e0"], tree.detached) == (
        [ROOT, DCT, "e0", "e1"],
        2,
        2,
    )
    assert "e3" in fold_tree(document, minor=True).children
    assert "e3" in fold_tree(document, reveal=["e3"]).children
    assert fold_tree(document, {"e0": True}).children["e0"] == ["e1", "e2"]
    assert fold_tree(document, {DCT: False}).hidden[DCT] == 4


def test_runner_up_parents_are_drawn_on_selection():
    document = family()
    table = np.zeros((2, len(TREE.labels)))
    table[0, TREE.index("AFTER")], table[1, TREE.index("BEFORE")] = 0.7, 0.3
    scene = tree_scene(document, fold_tree(document), selected=NodeScores("e1", ("e0", DCT), table))
    labels = {(edge.source, edge.target): words(edge.marks) for edge in scene.connections}
    assert (labels["e1", "e0"], labels["e1", DCT]) == (["later"], ["earlier? 30%"])


@pytest.mark.parametrize("reach", [1, 4, 2000])
def test_a_tree_of_any_shape_reads_downwards(reach):
    dice, count = random.Random(reach), 1500
    nodes = [DCT, *(f"e{number}" for number in range(count))]
    edges = [
        TreeEdge(nodes[n], nodes[dice.randrange(max(n - reach, 0), n)], "AFTER")
        for n in range(1, count + 1)
    ]
    document = story(" ".join(f"[{node}]" for node in nodes[1:]), tree=edges)
    tree = fold_tree(document)
    scene = tree_scene(document, tree)
    cards = {item.id: item.area for item in scene.items if not item.id.startswith(FOLD)}
    assert len(cards) <= MOST_NODES + 1
    assert len(cards) + sum(tree.hidden.values()) == count + 2
    assert all(cards[edge.source].y > cards[edge.target].y for edge in scene.connections)
    assert all(mark.size >= 12 for item in scene.items for mark in item.marks[-1:])
    assert all(apart(*pair) for pair in permutations(list(cards.values())[:80], 2))


def test_the_page_is_self_contained_and_literal():
    markup = '</title></svg><script>x</script><img src="//x">$style\0\ud800'
    tree = [TreeEdge("fell", DCT, markup, extra={"derived": True})]
    document = story(f"R&D {markup} [fell] <5%", tree=tree, fell={"type": markup})
    source = html_page(replace(document, id=markup, notes=(markup,)))
    page = html.fromstring(source.encode())
    assert len(page.xpath("//script")) == 1
    assert not page.xpath("//img | //link | //*[@src or @href]")
    assert page.find_class("text")[0].text_content().startswith(f"R&D {markup[:-2]}")
    assert DERIVED_NOTE in source


def test_a_page_for_an_empty_document():
    assert "No events were found" in html_page(Document(""))


def test_scoring_counts_the_pairs_ordered_and_right():
    said = "e0 BEFORE e1", "e1 BEFORE e2", "e3 INCLUDES e4"
    wanted = "e0 BEFORE e2", "e3 BEFORE e4", "e1 AFTER e2", "e4 BEFORE e5", "e0 VAGUE e1"
    counts = timeline_counts(story(EVENTS, *wanted), story(EVENTS, *said), NEWS)
    assert counts == TimelineCounts(pairs=4, ordered=3, right=2, vague=1, vague_ordered=1)
    assert ((counts + counts).ordered, TimelineCounts().accuracy) == (6, 0)


def test_the_tree_gives_a_times_value_only_where_it_says_more():
    document = story(
        "It [fell] on {June 4, 1902=1902-06-04} and [rose] on {Friday=1902-06-06}.",
        tree=[TreeEdge("fell", "June_4,_1902", "OVERLAP"), TreeEdge("rose", "Friday", "OVERLAP")],
    )
    words = repr(tree_scene(document, fold_tree(document)).items)
    assert "  6 Jun 1902" in words and "  4 Jun 1902" not in words
