"""Decoding again, with what a change leaves alone kept, gives what decoding afresh gives."""

from dataclasses import replace

import pytest

from tests.pages.stand_in_models import SHAPES, StandIn, write_bundles
from timeloom.core.bundle import open_bundle
from timeloom.core.constraints import solvers
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.settings import Constraint, Scope, Settings, TreeDecoder
from timeloom.core.decode import Redecoder, decode
from timeloom.core.document import Document
from timeloom.core.timeline.build import with_timeline

TEXT = Document("They walked, talked and rested on Sunday. " * 12, date="2024-05-14")
START = Settings([Constraint("*", "*", "BEFORE", 0.5)], alpha=0.5, gamma=0.9)
MOVES = [
    {"theta": 0.2},
    {"theta": 0.01},
    {"consistent": False},
    {"alpha": 0.1},
    {"consistent": True},
    {"scope": Scope.INPUT},
    {"constraints": (Constraint("*", "*", "AFTER", 0.5),)},
    {"constraints": ()},
    {"tree_constraints": (Constraint("OCCURRENCE", "OCCURRENCE", "OVERLAP", 0.9),)},
    {"scope": Scope.REFERENCE},
    {"tree_constraints": (), "tree_decoder": TreeDecoder.INCREMENTAL},
    {"day_first": True},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_bundles(folder := tmp_path_factory.mktemp("bundles"))
    return folder


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("bias", [None, Bias(3)])
def test_every_move_gives_what_a_fresh_decoding_gives(folder, name, bias):
    bundle = open_bundle(folder / name)
    (scores,) = StandIn(bundle).score([TEXT], False)
    decoder, settings = Redecoder(scores, bundle, bias), START
    for move in MOVES:
        settings = replace(settings, **move)
        again, fresh = decoder.decode(settings), decode(scores, bundle, settings, bias=bias)
        again = decoder.add_timeline(again)
        assert with_timeline(again.document, again.document.timeline) == fresh.document, move
        assert again.report.changes == fresh.report.changes


def test_a_move_that_leaves_the_multipliers_repairs_nothing(folder, monkeypatch):
    bundle = open_bundle(folder / "both")
    decoder = Redecoder(StandIn(bundle).score([TEXT], False)[0], bundle)
    first = decoder.add_timeline(decoder.decode(replace(START, theta=0.9))).document
    monkeypatch.delattr(solvers, "repair_all")
    second = decoder.add_timeline(decoder.decode(replace(START, theta=0.8))).document
    assert second.relations == first.relations
    assert second.timeline is first.timeline
    assert replace(second, relations=()).timeline is not first.timeline
