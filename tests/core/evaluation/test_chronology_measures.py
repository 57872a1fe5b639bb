from dataclasses import replace

import pytest

from tests.core.chronology.marked_stories import dam_stories
from timeloom.core.corpora.corpus import Corpus, Layer
from timeloom.core.evaluation.predictions import Prediction, SystemOutput
from timeloom.core.evaluation.scorecard import Scorecard, SystemScores
from timeloom.core.relations.algebra import NEWS


def card(gold, layer):
    corpus = Corpus("dams", "dev", tuple(gold), NEWS, layers=frozenset({layer}))
    system = SystemOutput("ours", NEWS, [Prediction(item) for item in dam_stories()])
    return Scorecard([SystemScores(corpus, system, NEWS, gold_mentions=False)])


def test_a_topic_is_scored_as_a_whole():
    # Gold takes the bursting and the destruction for one event, of which we find two halves.
    def clustered(event):
        name = "flood" if event.text in ("burst", "destroyed") else event.text
        return replace(event, extra={"cluster": name})

    gold = [
        replace(item, mentions=tuple(map(clustered, item.events)), extra={"topic": 1})
        for item in dam_stories()
    ]
    counts = card(gold, Layer.EVENTS).row("clusters.b_cubed").scores[0].counts
    assert (counts.precision, counts.recall) == (1, 0.5)


def test_the_ranking_is_set_beside_the_first_events(monkeypatch):
    monkeypatch.setattr("timeloom.core.evaluation.chronology_measures._LINES", 2)
    gold = [replace(item, mentions=item.events[::2], extra={}) for item in dam_stories()]
    scores = card(gold, Layer.ORDER)
    assert scores.row("importance.top").scores[0].value == 1
    assert scores.row("importance.rules.first_mentions").scores[0].value == pytest.approx(0.5)
    assert scores.row("importance.top_lines").scores[0].value == 1
    assert scores.row("importance.rules.first_lines").scores[0].value == pytest.approx(0.5)
