"""Provide the spaCy component ``timeloom``, which spaCy finds through an entry point."""

import json
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from timeloom._pipeline import Pipeline, load
from timeloom.core.document import Document, Mention

_DATA = "timeloom_data"  # the document as JSON, so that spaCy can serialise it


class SpacyComponent:
    """Fills ``doc.spans["events"]``, ``doc.spans["times"]`` and ``doc._.timeloom``."""

    def __init__(self, pipeline: Pipeline, date: str | None) -> None:
        self._pipeline, self._date = pipeline, date

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 16) -> Iterator[Doc]:
        for batch in minibatch(docs, size=min(batch_size, 16)):
            given = [self._pipeline.as_document(Document(d.text), d._.timeloom_date) for d in batch]
            for doc, found in zip(batch, self._pipeline.pipe(given, self._date), strict=True):
                doc._.set(_DATA, json.dumps(found.to_dict()))
                doc.spans["events"] = _spans(doc, found.events)
                doc.spans["times"] = _spans(doc, found.times)
                yield doc


def make_component(
    nlp: Language, name: str, model: str, settings: str | None, date: str | None
) -> SpacyComponent:
    return SpacyComponent(load(model, settings=settings), date)


def _spans(doc: Doc, mentions: Iterable[Mention]) -> list[Span]:
    """A span has its mention's type as its label, and its id. It grows to whole tokens."""
    return [
        doc.char_span(item.start, item.end, item.type, span_id=item.id, alignment_mode="expand")
        for item in mentions
    ]


def _document(doc: Doc) -> Document | None:
    data = doc._.get(_DATA)
    return None if data is None else Document.from_dict(json.loads(data))


Doc.set_extension(_DATA, default=None, force=True)
Doc.set_extension("timeloom_date", default=None, force=True)
Doc.set_extension("timeloom", getter=_document, force=True)
Language.factory(
    "timeloom",
    default_config={"model": "news", "settings": None, "date": None},
    func=make_component,
)
