"""Load MEANTIME's Wikinews stories, whose events refer to dated instances."""

from __future__ import annotations

import csv
from collections.abc import Mapping

from timeloom.core.corpora.cat_xml import CatFile, calendar_date, calendar_day, tidy_value
from timeloom.core.corpora.corpus import ALL, Corpus, Layer, with_relations
from timeloom.core.dating.event_date import EventDate, with_date
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.files.data_folder import corpus_text, document_names
from timeloom.core.relations.algebra import NEWS

INSTANCES = "meantime/list_instances.csv"
_APPLE = "meantime/intra_cross-doc_annotation/corpus_apple"
# The headline, the date and the next four. Later ones mark only events that recur across stories.
_SENTENCES = 6


def load_meantime(split: str) -> Corpus:
    lines = corpus_text(INSTANCES).splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    dates = {row["#ID"]: calendar_date(row["TIME"]) for row in rows}
    names = document_names(_APPLE, ".xml") if split in (ALL, "dev") else []
    documents = tuple(_story(name, dates) for name in names)
    layers = frozenset({Layer.EVENTS, Layer.TIMES, Layer.DATES})
    return Corpus("meantime", split, documents, NEWS, layers=layers)


def _story(name: str, dates: Mapping[str, str | None]) -> Document:
    file = CatFile(f"{_APPLE}/{name}.xml")
    instances = {key: file.markables[target] for _, key, target in file.links("REFERS_TO")}
    mentions: list[Mention | None] = []
    written = None
    for key, item in file.markables.items():
        if item.tag == "TIMEX3":
            value = tidy_value(item.get("value"))
            mentions.append(file.mention(key, Kind.TIME, item.get("type") or "DATE", value=value))
            if item.get("functionInDocument") == "CREATION_TIME":
                written = written or calendar_day(value)
        elif item.tag == "EVENT_MENTION":
            polarity = "NEG" if item.get("polarity") == "NEG" else "POS"
            event = file.mention(key, Kind.EVENT, "", polarity=polarity)
            date = dates.get(instances.get(key, item).get("instance_id", ""))
            mentions.append(with_date(event, EventDate(date)) if event and date else event)
    found = tuple(filter(None, mentions))
    extra = file.coverage(range(_SENTENCES))
    document = Document(file.text, name.partition("_")[0], written, found, extra=extra)
    return with_relations(document, (), NEWS)
