"""Describe all that a user's program can depend on, in terms that every version understands.

Run under a release's own code, this prints the record that later versions are held to::

    python tests/promises/surface.py > tests/fixtures/release-0.1/surface.json
"""

import dataclasses
import inspect
import json
import re
import tempfile
from pathlib import Path
from unittest import mock

import typer.main
from typer.testing import CliRunner

import timeloom
from timeloom._cli import build

TEXT = (
    "The ferry sailed on Monday and sank two hours later. Divers did not find it. "
    "Officials said on 03/04/2024 that they would search every week until about June."
)


def library(pipeline):
    document = pipeline(TEXT, "2024-05-14")
    found = {"names": sorted(timeloom.__all__)}
    for item in (document, document.events[0], document.relations[0], document.tree[0]):
        names = {*dir(item), *(field.name for field in dataclasses.fields(item))}
        found[type(item).__name__] = sorted(name for name in names if name[0] != "_")
    found["Pipeline"] = sorted(name for name in dir(pipeline) if name[0] != "_")
    for name, call in {"load": timeloom.load, "call": pipeline, "new": timeloom.Document}.items():
        found[f"{name}()"] = [
            f"{'*' if item.kind is item.KEYWORD_ONLY else place} {item.name}"
            + ("" if item.default is item.empty else f"={item.default!r}")
            for place, item in enumerate(inspect.signature(call).parameters.values())
        ]
    return found


def flags(command=None, path="timeloom"):
    """By command: its flags with their choices, and its arguments by place."""
    command = command or typer.main.get_command(build())
    words = []
    for place, item in enumerate(command.params):
        names = [*item.opts, *item.secondary_opts]
        names = names if item.param_type_name == "option" else [f"argument {place}"]
        usage, said = item.get_help_record(typer.Context(command)) or ("", "")
        choices = re.findall(r"[\w-]+(?=\|)|(?<=\|)[\w-]+", usage)
        choices += re.findall(r"\w+", said.partition("One of ")[2].partition(".")[0])
        words += [*names, *(f"{names[0]} {choice}" for choice in choices)]
    found = {path: sorted(words)}
    for name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{path} {name}")
    return found


def keys(value, path=""):
    """Every key of a JSON value, as a path."""
    if isinstance(value, dict):
        below = (keys(inner, f"{path}.{key}") for key, inner in value.items())
        return {f"{path}.{key}" for key in value}.union(*below)
    if isinstance(value, list):
        return set().union(*(keys(inner, f"{path}[]") for inner in value))
    return set()


def outputs(folder):
    """The JSON keys and the CSV columns that the commands write."""

    def run(*arguments):
        result = CliRunner().invoke(build(arguments[0]), list(map(str, arguments)))
        assert result.exit_code == 0, result.exception or result.output
        return result.stdout

    text, labelled, store = folder / "a.txt", folder / "a.json", folder / "a.sqlite"
    text.write_text(TEXT)
    labelled.write_text(run("extract", text, "--date", "2024-05-14"))
    run("project", "add", store, labelled, "--annotator", "ana")
    gold = Path(timeloom.__file__).parents[1] / "sample_docs/annotation/dam-burst.json"
    written = {
        "extract": labelled.read_text(),
        "project export": run("project", "export", store),
        "evaluate": run("evaluate", "--corpus", gold, "--json"),
    }
    found = {name: sorted(keys(json.loads(data))) for name, data in written.items()}
    header = run("convert", labelled, "--format", "csv").splitlines()[0]
    return found | {"csv": [f"{place} {name}" for place, name in enumerate(header.split(","))]}


def pages():
    """The paths of the app's pages."""
    import streamlit as st
    from streamlit.testing.v1 import AppTest

    with mock.patch("streamlit.navigation", side_effect=lambda *_, **__: st.stop()) as navigation:
        AppTest.from_string("from timeloom.pages.shell import main\nmain()").run(timeout=90)
    return {"paths": [f"/{page.url_path}" for page in navigation.call_args.args[0]]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record = {
            "library": library(timeloom.load("news")),
            "flags": flags(),
            "pages": pages(),
            "outputs": outputs(Path(scratch)),
        }
    print(json.dumps(record, indent=1))
