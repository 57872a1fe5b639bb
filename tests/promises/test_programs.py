"""A program written against version 0.1 keeps working: later versions only add."""

import json
from pathlib import Path

from tests.promises import surface
from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Scope, Solver
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document
from timeloom.core.formats.constraints_csv import constraints_to_csv
from timeloom.pages.explore.relations import relation_table
from timeloom.pages.state import link

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-0.1"
SURFACE, APP = (json.loads((RELEASE / name).read_bytes()) for name in ("surface.json", "app.json"))


def lost(part, now):
    missing = {name: set(words) - set(now.get(name, ())) for name, words in SURFACE[part].items()}
    return {name: sorted(words) for name, words in missing.items() if words}


def test_names_attributes_and_arguments(news):
    assert not lost("library", surface.library(news))


def test_every_flag_of_every_command():
    assert not lost("flags", surface.flags())


def test_json_keys_and_csv_columns(tmp_path):
    assert not lost("outputs", surface.outputs(tmp_path))


def test_the_columns_of_the_apps_downloads():
    report = Report(Solver.LAGRANGIAN, Scope.INPUT, 0.05, True)
    columns = list(relation_table(Document(""), report, None))
    assert columns[: len(APP["relations_csv"])] == APP["relations_csv"]
    assert constraints_to_csv([]).startswith(",".join(APP["constraints_csv"]))


def test_page_urls():
    assert not lost("pages", surface.pages())
    choices, errors = link.read_query(APP["query"])
    assert (link.write_query(choices), errors) == (APP["query"], [])
    assert set(APP["samples"]) <= {sample.document.id for sample in samples()}
