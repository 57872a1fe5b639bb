import pytest

from timeloom.core.corpora import genres
from timeloom.core.corpora.load import load_corpus
from timeloom.core.corpora.prose import join_tokens
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.document import Relation
from timeloom.core.errors import TimeloomError

TEXT = "She {{lived|1931..1934}} there, {{left|-}}, no {{pain|not}}.\r\n"
SENTENCES = ("http : / / mill . test / 2019", "Mill shuts", "It burned in May after a sale .")


@pytest.mark.parametrize(
    ("tokens", "prose"),
    [
        (
            "A 6 . 1 - magnitude quake hit at 3 : 05 a . m .",
            "A 6.1-magnitude quake hit at 3:05 a.m.",
        ),
        (
            "OSLO - The fine , on May 3 , 2013 , was $ 1 , 200",
            "OSLO - The fine, on May 3, 2013, was $1,200",
        ),
        ('He said , " we did n\'t ( yet ) . "', 'He said, "we didn\'t (yet)."'),
        ("`` Ann 's gone , '' he said", '"Ann\'s gone," he said'),
    ],
)
def test_tokens_join_into_prose(tokens, prose):
    assert "".join(space + word for space, word in join_tokens(tokens.split())) == prose


def test_marked_texts_load_by_split_and_model(tmp_path, monkeypatch):
    monkeypatch.setattr(genres, "FOLDER", tmp_path / "texts")
    with pytest.raises(TimeloomError, match="not part of the installed package"):
        load_corpus("genres")
    for folder, numbers in (("train", range(1, 6)), ("dev", [6, 7]), ("test", [8])):
        (genres.FOLDER / folder).mkdir(parents=True)
        texts = (f"=== ward-{n} - {'news' if n % 2 else 'clinical'}\r\n{TEXT}" for n in numbers)
        (genres.FOLDER / folder / "ward.txt").write_text("".join(texts))
    ids = [
        [d.id[-1] for d in load_corpus("genres-clinical", s).documents] for s in ("train", "dev")
    ]
    assert ids == [["2", "4"], ["6"]]
    (text,) = load_corpus("genres", "test").documents
    assert (text.text, text.extra["genre"]) == ("She lived there, left, no pain.", "ward")
    assert [date_of(e) for e in text.events] == [EventDate("1931", "1934"), EventDate(), None]
    assert text.events[2].polarity == "NEG"


@pytest.mark.parametrize(
    "bad", ["=== b-2 news\nA.", "=== b-2 - news\n{{a|May}}", "=== b-2 - news\n{{a}}"]
)
def test_a_fault_in_a_marked_text_is_located(bad):
    with pytest.raises(TimeloomError, match=r"f\.txt, line 3"):
        list(genres.read_marked_texts(f"=== a-1 - news\nFine.\n{bad}", "f.txt"))


def test_a_story_loses_its_address_and_keeps_dates_and_bounds(tmp_path, monkeypatch):
    monkeypatch.setenv("TIMELOOM_DATA", str(tmp_path))
    words = [(n, word) for n, sentence in enumerate(SENTENCES) for word in sentence.split()]
    tokens = (
        f'<token t_id="{i}" sentence="{n}">{word}</token>' for i, (n, word) in enumerate(words)
    )
    (tmp_path / "eventstoryline/2").mkdir(parents=True)
    (tmp_path / "eventstoryline/2/2_1.xml.xml").write_text(
        f"""<Document>{"".join(tokens)}<Markables>
        <ACTION_OCCURRENCE m_id="1"><token_anchor t_id="12"/></ACTION_OCCURRENCE>
        <ACTION_OCCURRENCE m_id="2"><token_anchor t_id="17"/></ACTION_OCCURRENCE>
        <TIME_DATE m_id="3" value="2019-5"><token_anchor t_id="14"/></TIME_DATE>
        <TIME_DATE m_id="4" value="2019-06-3T10:00Z" DCT="TRUE"/></Markables><Relations>
        <TLINK relType="CONTAINS"><source m_id="3"/><target m_id="1"/></TLINK>
        <TLINK relType="AFTER"><source m_id="4"/><target m_id="1"/></TLINK>
        <TLINK relType="AFTER"><source m_id="4"/><target m_id="2"/></TLINK>
        </Relations></Document>"""
    )
    (story,) = load_corpus("eventstoryline", "dev").documents
    assert (story.text, story.date) == (
        "Mill shuts\n\nIt burned in May after a sale.",
        "2019-06-03",
    )
    assert [date_of(event) for event in story.events] == [EventDate("2019-05", source="t3"), None]
    assert story.relations == (Relation("e2", "DCT", "BEFORE"),)
    assert story.extra["annotated"] == [[12, len(story.text)]]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("eventstoryline", (54, 510, 184)),
        ("meantime", (30, 174, 0)),
        ("timeset", (18, 0, 223)),
        ("wikiwars", (4, 0, 0)),
        ("narrativetime", (5, 0, 716)),
    ],
)
def test_dev_has_its_documents_dates_and_links(corpora, name, counts):
    documents = load_corpus(name, "dev").documents
    dated = sum(bool(date_of(event)) for document in documents for event in document.events)
    assert (len(documents), dated, sum(len(item.relations) for item in documents)) == counts


def test_ecbplus_clusters_span_documents_but_not_topics(corpora):
    homes = {}
    for story in load_corpus("ecbplus", "dev").documents:
        for event in story.events:
            assert any(start <= event.start < end for start, end in story.extra["annotated"])
            homes.setdefault(event.extra["cluster"], set()).add((story.extra["topic"], story.id))
    assert max(map(len, homes.values())) > 5
    assert all(len({topic for topic, _ in home}) == 1 for home in homes.values())
