import json

import pytest

from timeloom.core.constraints.settings import Constraint, Scope, Settings, Solver, TreeDecoder
from timeloom.core.constraints.settings_file import (
    read_settings,
    settings_from_json,
    write_settings,
)
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.constraints_csv import constraints_from_csv, constraints_to_csv
from timeloom.core.relations.algebra import NEWS

WORDS = Vocabulary(NEWS.labels, ("OCCURRENCE", "REPORTING", "I_ACTION"))
HEADER = "source_type,target_type,relation,prior\n"
CLEAN = (
    Constraint("OCCURRENCE", "REPORTING", "VAGUE", 0.399),
    Constraint("I_ACTION", "OCCURRENCE", "IS_INCLUDED"),
)
VERSION_1 = """{"format": "timeloom-settings/1", "note": "By hand.",
 "constraints": [{"source_type": "OCCURRENCE", "target_type": "REPORTING", "relation": "VAGUE",
                  "prior": 0.399}],
 "tree_constraints": [], "alpha": 2, "gamma": 0.8, "theta": 0.02, "iterations": 30,
 "scope": "input", "solver": "highs", "consistent": false, "time_limit": 5,
 "tree_decoder": "incremental", "day_first": true}"""


@pytest.mark.parametrize(
    "data",
    [
        constraints_to_csv(CLEAN).encode(),
        b"\xef\xbb\xbfSource_Type;Target_Type;Relation;Prior\r\n;;;\r\n"
        b"occurrence;Reporting;vague;0,399\r\n\r\ni_action;occurrence;is_included;\r\n;;;\r\n",
        b"sep=,\nSource type, Target type, Relation, Prior,,\n"
        b'OCCURRENCE, REPORTING, VAGUE, "39,9 %",,\n'
        b"action, occurrence, is included\n",
        "Mine, by source and target\n\n"
        "prior\trelation\tsource_type\ttarget_type\tcomment\n39.9%\tVAGUE\tOCCURRENCE\t"
        "REPORTING\tFigure 1\n\tINCLUDED\tI-ACTION\tOCCURRENCE\n".encode("utf-16"),
    ],
)
def test_a_spreadsheets_csv_reads_like_a_clean_one(data):
    assert constraints_from_csv(data, "c.csv", WORDS) == CLEAN


def test_a_header_alone_is_no_constraints():
    assert constraints_from_csv(HEADER.encode(), "c.csv") == ()


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("OCCURENCE,REPORTING,VAGUE,", "unknown type 'OCCURENCE'"),
        ("OCCURRENCE,REPORTING,LATER,", "unknown label 'LATER'"),
        ("OCCURRENCE,REPORTING,BEFORE,40", "'40'"),
        ("OCCURRENCE,REPORTING,BEFORE,-0.1", "from 0 to 1"),
        ("OCCURRENCE,REPORTING,BEFORE,nan", "'nan'"),
        ("OCCURRENCE,REPORTING,BEFORE,0,4", "5 cells"),
        ("OCCURRENCE,,BEFORE,", "target_type is empty"),
        ("OCCURRENCE,OCCURRENCE,VAGUE,0.2", "Row 2"),
    ],
)
def test_a_bad_row_is_named(row, said):
    data = f"{HEADER}OCCURRENCE,OCCURRENCE,VAGUE,\n\n{row}\n".encode()
    with pytest.raises(TimeloomError, match=rf"c\.csv, row 4: .*{said}"):
        constraints_from_csv(data, "c.csv", WORDS)


@pytest.mark.parametrize("data", [b"", b"OCCURRENCE,OCCURRENCE,VAGUE,0.5\n", b"\x89PNG\r\n"])
def test_a_file_that_is_no_constraints_table_is_refused(data):
    with pytest.raises(TimeloomError, match=r"c\.csv"):
        constraints_from_csv(data, "c.csv")


def test_version_1_settings_read_and_round_trip(tmp_path):
    settings = settings_from_json(VERSION_1.encode("utf-8-sig"), "s.json")
    assert settings == Settings(
        CLEAN[:1], (), 2, 0.8, 0.02, 30, Scope.INPUT, Solver.HIGHS, False, 5,
        TreeDecoder.INCREMENTAL, True
    )  # fmt: skip
    write_settings(tmp_path / "s.json", settings)
    assert read_settings(tmp_path / "s.json") == settings


def test_options_left_out_keep_the_bases():
    assert settings_from_json(b'{"alpha": 1}', "s", Settings(CLEAN)) == Settings(CLEAN, alpha=1)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"gamma": 0}, "gamma"),
        ({"gamma": 1.5}, "gamma"),
        ({"alpha": float("nan")}, "alpha"),
        ({"alpha": "5"}, "alpha"),
        ({"theta": -0.1}, "theta"),
        ({"iterations": 2.5}, "iterations"),
        ({"solver": "cplex"}, "solver"),
        ({"consistent": "yes"}, "consistent"),
        ({"thetta": 0.1}, "thetta"),
        ({"format": "timeloom-settings/2"}, "timeloom-settings/2"),
        ({"constraints": [vars(CLEAN[0]) | {"prior": 2}]}, "Entry 1 of constraints"),
        ({"constraints": [vars(CLEAN[0])] * 2}, "twice"),
    ],
)
def test_a_bad_option_is_named(given, said):
    with pytest.raises(TimeloomError, match=rf"s\.json: .*{said}"):
        settings_from_json(json.dumps(given).encode(), "s.json")
