"""Load ECB+, and EventStoryLine, which dates the events of some of the same stories."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from timeloom.core.corpora.cat_xml import CatFile, calendar_date, calendar_day, tidy_value
from timeloom.core.corpora.corpus import ALL, Corpus, Layer, with_relations
from timeloom.core.dating.event_date import EventDate, with_date
from timeloom.core.document import DCT, Document, Kind, Mention, Relation
from timeloom.core.files.data_folder import corpus_path, corpus_text, document_names
from timeloom.core.relations.algebra import NEWS

SENTENCE_LIST = "ecbplus/ECBplus_coreference_sentences.csv"
_DEV_TOPICS = (2, 5, 12, 18, 21, 23, 34, 35)
_FIRST_TEST_TOPIC = 36
_TIMEML_CLASSES = ("ASPECTUAL", "PERCEPTION", "REPORTING", "STATE")
_TIME_TYPES = {"TIME_OF_THE_DAY": "TIME", "TIME_DURATION": "DURATION", "TIME_REPETITION": "SET"}


def load_eventstoryline(split: str) -> Corpus:
    documents = tuple(
        _dated_story(CatFile(relative, has_address=True), name, topic)
        for topic, name, relative in _files("eventstoryline", ".xml.xml", split)
    )
    layers = frozenset({Layer.EVENTS, Layer.DATES})
    return Corpus("eventstoryline", split, documents, NEWS, layers=layers)


def load_ecbplus(split: str) -> Corpus:
    listed: dict[str, set[int]] = defaultdict(set)
    for topic_cell, file, number in list(csv.reader(corpus_text(SENTENCE_LIST).splitlines()))[1:]:
        listed[f"{topic_cell}_{file}"].add(int(number))
    documents = tuple(
        _clustered_story(relative, name, topic, listed[name])
        for topic, name, relative in _files("ecbplus", ".xml", split)
        if name in listed
    )
    return Corpus("ecbplus", split, documents, NEWS, layers=frozenset({Layer.EVENTS}))


def _files(folder: str, suffix: str, split: str) -> Iterator[tuple[int, str, str]]:
    topics = (int(path.name) for path in corpus_path(folder).iterdir() if path.name.isdigit())
    for topic in sorted(topics):
        part = "test" if topic >= _FIRST_TEST_TOPIC else "dev" if topic in _DEV_TOPICS else "train"
        if split in (ALL, part):
            for name in document_names(f"{folder}/{topic}", suffix):
                yield topic, name, f"{folder}/{topic}/{name}{suffix}"


def _mentions(file: CatFile) -> dict[str, Mention]:
    """The events and times that have tokens, by the ids of their markables."""
    found = {}
    for key, markable in file.markables.items():
        mention = None
        if markable.tag.startswith("TIME_"):
            value = tidy_value(markable.get("value"))
            type_ = _TIME_TYPES.get(markable.tag, "DATE")
            mention = file.mention(key, Kind.TIME, type_, value=value)
        elif "ACTION_" in markable.tag:
            prefix, _, class_ = markable.tag.partition("ACTION_")
            type_ = class_ if class_ in _TIMEML_CLASSES else "OCCURRENCE"
            mention = file.mention(key, Kind.EVENT, type_, polarity="NEG" if prefix else "POS")
        if mention:
            found[key] = mention
    return found


def _dated_story(file: CatFile, name: str, topic: int) -> Document:
    mentions = _mentions(file)
    values = {key: item.get("value") for key, item in file.markables.items()}
    written = [key for key, item in file.markables.items() if item.get("DCT") == "TRUE"]
    date = next(filter(None, (calendar_day(values[key]) for key in written)), None)
    nodes = {key: mention.id for key, mention in mentions.items()}
    nodes |= dict.fromkeys(written if date else (), DCT)
    events = {key: mention for key, mention in mentions.items() if mention.kind is Kind.EVENT}
    # A link reads "time LABEL event".
    links: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for link, time, key in file.links("TLINK"):
        if key in events and file.markables[time].tag.startswith("TIME_"):
            links[key].append((time, link.get("relType", "")))
    relations = []
    for key, own in links.items():
        containers = [time for time, label in own if label == "CONTAINS"]
        if found := _finest(containers, values):
            gold = EventDate(calendar_date(values[found]), source=nodes.get(found))
            mentions[key] = with_date(events[key], gold)
        elif all(label in ("BEFORE", "AFTER") for _, label in own):
            relations += [Relation(nodes[t], nodes[key], label) for t, label in own if t in nodes]
    extra = {"topic": topic, **file.coverage(map(file.sentence_number, events.values()))}
    document = Document(file.text, name, date, tuple(mentions.values()), extra=extra)
    return with_relations(document, relations, NEWS)


def _finest(times: Sequence[str], values: Mapping[str, str | None]) -> str | None:
    """The time with the finest date. None if there is none, or if two name different days."""
    dates = {time: date for time in times if (date := calendar_date(values[time]))}
    if len(days := set(map(calendar_day, dates.values())) - {None}) > 1:
        return None
    return max(dates, key=lambda time: (dates[time] in days, len(dates[time])), default=None)


def _clustered_story(relative: str, name: str, topic: int, sentences: set[int]) -> Document:
    file = CatFile(relative, has_address=name.endswith("plus"))
    clusters = {key: f"{name}/i{target}" for _, key, target in file.links("INTRA_DOC_COREF")}
    for link, key, target in file.links("CROSS_DOC_COREF"):
        clusters[key] = file.markables[target].get("instance_id") or link.get("note", "")
    mentions = tuple(
        replace(mention, extra={"cluster": clusters.get(key, f"{name}/{mention.id}")})
        if mention.kind is Kind.EVENT
        else mention
        for key, mention in _mentions(file).items()
        if file.sentence_number(mention) in sentences
    )
    extra = {"topic": topic, **file.coverage(sentences)}
    return with_relations(Document(file.text, name, None, mentions, extra=extra), (), NEWS)
