"""Documents for the format tests: one written out, and strategies for awkward ones."""

from hypothesis import strategies as st

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation, TreeEdge
from timeloom.core.formats.read import read_uploads
from timeloom.core.formats.registry import write_document

TEXT = "The dam burst on Sunday and towns flooded. R&D <staff> may leave."


def mention(key, words, type_, text=TEXT, **fields):
    start = text.index(words)
    kind = Kind.TIME if key.startswith("t") else Kind.EVENT
    return Mention(key, kind, start, start + len(words), words, type_, **fields)


MEMO = Document(
    TEXT,
    "memo",
    "2024-05-14",
    (
        mention("e1", "burst", "OCCURRENCE", tense="PAST", polarity="POS"),
        mention("t1", "Sunday", "DATE", value="2024-05-12"),
        mention("e2", "flooded", "OCCURRENCE", tense="PAST", polarity="POS"),
        mention("e3", "leave", "OCCURRENCE", polarity="POS", modality="may"),
    ),
    (
        Relation("e1", "t1", "IS_INCLUDED"),
        Relation("e1", "e2", "BEFORE", "VAGUE", {"BEFORE": 0.4, "VAGUE": 0.6}),
        Relation("e2", "e3", "VAGUE"),
        Relation("e3", DCT, "AFTER"),
    ),
    (
        TreeEdge("e1", "t1", "OVERLAP"),
        TreeEdge("t1", ROOT, "DEPENDS_ON"),
        TreeEdge("e2", "e1", "AFTER"),
        TreeEdge("e3", DCT, "AFTER"),
    ),
)

WORDS = ["rain", "fell", "R&D", "<b>", "]]>", "&amp;", '"so"', "é", "😀", "=1", "it's", "5;6", "x."]
GAPS = [" ", " ", "", "\n", "\r\n", "\r", "\t", ". ", "\n\n", "\u00a0", "\u2028"]


@st.composite
def documents(draw, labels=("BEFORE", "AFTER", "OVERLAP"), dated=True):
    """Disjoint mentions over text with markup, odd line ends and astral characters, and a tree."""
    text, mentions = draw(st.sampled_from(GAPS)), []
    words, gaps = st.sampled_from(WORDS), st.sampled_from(GAPS)
    for number in range(1, draw(st.integers(1, 8))):
        piece = draw(words) + draw(st.just("") | st.tuples(gaps, words).map("".join))
        span = len(text), len(text) + len(piece), piece
        if (kind := draw(st.sampled_from([*Kind, None]))) is Kind.EVENT:
            type_ = draw(st.sampled_from(["OCCURRENCE", "REPORTING", "PROBLEM", "DATE"]))
            polarity = draw(st.sampled_from(["POS", "NEG"]))
            mentions.append(Mention(f"e{number}", kind, *span, type_, polarity=polarity))
        elif kind:
            type_, value = draw(st.sampled_from([("DATE", "2024-W20"), ("SET", "P1D")]))
            mentions.append(Mention(f"t{number}", kind, *span, type_, value))
        text += piece + draw(gaps)
    nodes = [at.id for at in mentions] + [DCT] * dated
    pairs = [(source, target) for source in nodes for target in nodes if source != target]
    linked = draw(st.lists(st.sampled_from(pairs), unique=True, max_size=6)) if pairs else []
    relations = [Relation(*pair, draw(st.sampled_from(labels))) for pair in linked]
    tree = []
    for at in mentions:
        parent = draw(st.sampled_from([ROOT, DCT, *(edge.child for edge in tree)]))
        label = draw(st.sampled_from(["BEFORE", "AFTER", "OVERLAP"]))
        tree.append(TreeEdge(at.id, parent, "DEPENDS_ON" if parent == ROOT else label))
    date = draw(st.sampled_from([None, "2024-05-14", "2024-05-14T08:30"])) if dated else None
    return Document(text, "story", date, tuple(mentions), tuple(relations), tuple(tree))


def round_trip(document, format_):
    files = write_document(document, format_).files
    [back] = read_uploads({document.id + suffix: data for suffix, data in files.items()})
    return back


def spans(document):
    return [(at.kind, at.start, at.end, at.type, at.value, at.polarity) for at in document.mentions]


def places(document):
    """Each node by its rank in the text, since some formats rename."""
    ordered = sorted(document.mentions, key=lambda at: at.start)
    return {ROOT: -2, DCT: -1} | {at.id: place for place, at in enumerate(ordered)}


def links(document):
    place = places(document)
    return sorted((place[at.source], at.label, place[at.target]) for at in document.relations)


def edges(document):
    place = places(document)
    return sorted((place[at.child], at.label, place[at.parent]) for at in document.tree)
