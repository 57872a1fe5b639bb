"""Small annotated documents for the scoring tests."""

from timeloom.core.document import Document, Kind, Mention, Relation, TreeEdge

TEXT = (
    "The dam burst on Sunday and towns flooded. Crews arrived later. "
    "The mayor said that pumps failed."
)
EVENTS = "burst flooded arrived said failed"


def mention(words, kind=Kind.EVENT, prefix="", **fields):
    start = TEXT.index(words)
    fields.setdefault("type", "OCCURRENCE" if kind is Kind.EVENT else "DATE")
    name = prefix + words.split()[-1]
    return Mention(name, kind, start, start + len(words), words, **fields)


def annotated(relations="", tree="", events=EVENTS, prefix="", mentions=None, **fields):
    """Links are written "burst BEFORE flooded, ...". ``prefix`` keeps two sides' ids apart."""

    def links(written):
        for source, label, target in map(str.split, filter(None, written.split(","))):
            yield prefix + source, target if target.isupper() else prefix + target, label

    if mentions is None:
        mentions = [mention(word, prefix=prefix) for word in events.split()]
        mentions.append(mention("Sunday", Kind.TIME, prefix, value="2024-05-12"))
    return Document(
        TEXT,
        mentions=tuple(mentions),
        relations=tuple(Relation(*link) for link in links(relations)),
        tree=tuple(TreeEdge(*link) for link in links(tree)),
        **fields,
    )
