from dataclasses import replace

import numpy as np

from tests.core.chronology.marked_stories import story
from timeloom._chronology import chronology
from timeloom.core.chronology import head as heads
from timeloom.core.chronology.head import load_head
from timeloom.models.merging.fitting import MergingPlan
from timeloom.models.merging.training import ThresholdSearch, train_head

VERBS = ["burned", "sank", "opened", "closed", "voted", "fled", "won", "sold", "met", "left"]


def topic(number):
    for copy in range(3):
        text = " ".join(f"Ward {number} [{verb}]." for verb in VERBS[number : number + 4])
        document = story(f"{number}-{copy}", text)
        events = (replace(it, extra={"cluster": it.text}) for it in document.events)
        yield replace(document, mentions=tuple(events), extra={"topic": number})


def test_a_head_learns_what_is_merged_and_is_read_back(tmp_path):
    plan = MergingPlan(
        dimensions=8,
        units=8,
        members=2,
        epochs=15,
        batch_size=64,
        learning_rate=0.02,
        weight_decay=0,
        easy_share=0.8,
    )
    search = ThresholdSearch(folds=2, thresholds=[0.5, 0.99999], precision=0.8)
    documents = [document for number in range(4) for document in topic(number)]
    head, scores = train_head(documents, load_head().words, plan, search, seed=0)
    assert (head.threshold, scores[0.5].f1) == (0.5, 1)
    head.save(tmp_path)
    np.testing.assert_array_equal(load_head(tmp_path).second.hidden, head.second.hidden)
    assert [len(entry.mentions) for entry in chronology(topic(1), head=tmp_path)] == [3] * 4


def test_saving_a_head_keeps_a_file_that_it_replaces(tmp_path):
    (tmp_path / heads.SETTINGS).write_text("mine")
    heads.load_head().save(tmp_path)
    assert (tmp_path / ".timeloom-replaced" / heads.SETTINGS).read_text() == "mine"
