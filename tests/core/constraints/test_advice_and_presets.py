from dataclasses import replace

import pytest

from tests.core.constraints import cases
from timeloom.core.bundle import available_bundles, open_bundle
from timeloom.core.constraints.advice import advise
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.presets import paper_preset
from timeloom.core.constraints.problem import pose
from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.constraints_csv import (
    constraints_from_csv,
    constraints_to_csv,
    switched_from_csv,
)
from timeloom.core.relations.algebra import NEWS
from timeloom.core.trees.constraints import Steered
from timeloom.core.trees.decode import constrain_edges
from timeloom.core.trees.presets import commonest_preset

WANTED = Settings((Constraint("*", "*", "VAGUE", 0.2),), theta=0.02, consistent=False)


@pytest.mark.parametrize(
    ("steps", "advice", "followed"),
    [
        ({"alpha": 10, "gamma": 1}, "swings", {"alpha": 0.5}),
        ({"alpha": 10, "gamma": 0.1}, "overshot", {"alpha": 0.5, "gamma": 0.9}),
        ({"alpha": 0.05, "gamma": 0.5}, "larger α or γ", {"alpha": 0.5, "gamma": 0.9}),
        ({"alpha": 0.02, "gamma": 1}, "more iterations", {"iterations": 500}),
        ({"alpha": 0}, "Raise α", {"alpha": 0.6}),
        ({"iterations": 1}, "more iterations", {"iterations": 20}),
    ],
)
def test_following_the_advice_converges(steps, advice, followed):
    scores, settings = cases.story(0, 100), replace(WANTED, **steps)
    assert advice in advise(cases.run(scores, settings).report.trace, settings.theta)
    mended = cases.run(scores, replace(settings, **followed)).report
    assert mended.converged and not advise(mended.trace, settings.theta)


@pytest.mark.parametrize("name", available_bundles())
def test_every_shipped_preset_converges(name):
    bundle = open_bundle(name)
    if bundle.pool:
        for preset in (bundle.settings, paper_preset(bundle.labels, bundle.priors, bundle.pool)):
            assert relax(pose(bundle.pool, bundle.labels, bundle.priors, preset), preset).converged
    if bundle.tree_pool:
        preset = commonest_preset(bundle.settings, bundle.tree_priors, bundle.tree_pool)
        pool = Steered(bundle.tree_pool, preset.tree_constraints, preset.tree_decoder)
        assert constrain_edges([], [pool], bundle.tree_priors, preset).converged


@pytest.mark.parametrize("on", [(), WANTED.constraints])
def test_a_saved_csv_keeps_the_rows_that_are_off_and_the_command_passes_over_them(on):
    off = (Constraint("STATE", "*", "BEFORE", 0.25), Constraint("STATE", "DCT", "AFTER"))
    data = constraints_to_csv(on, off).encode("utf-8-sig")
    assert switched_from_csv(data, "c.csv", Vocabulary(NEWS.labels)) == (on, off)
    assert constraints_from_csv(data, "c.csv") == on


def test_the_enabled_column_is_read_as_a_spreadsheet_saves_it():
    header = "source_type;target_type;relation;prior;Enabled\n"
    rows = "*;*;VAGUE;0,3;FALSE\n*;*;VAGUE;0,2;TRUE\nSTATE;*;AFTER;;no\nSTATE;*;BEFORE;;\n"
    assert switched_from_csv((header + rows).encode(), "c.csv") == (
        (Constraint("*", "*", "VAGUE", 0.2), Constraint("STATE", "*", "BEFORE")),
        (Constraint("STATE", "*", "AFTER"),),
    )
    with pytest.raises(TimeloomError, match="row 2: The column enabled holds 'maybe'"):
        constraints_from_csv(f"{header}*;*;VAGUE;;maybe".encode(), "c.csv")
