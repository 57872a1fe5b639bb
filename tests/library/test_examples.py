"""The notebook and the examples in the docs run as they are written."""

import json
import re
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import timeloom

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def loaded_already(news, monkeypatch, tmp_path):
    monkeypatch.setattr(timeloom, "load", {"news": news}.__getitem__)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_examples_in_the_reference():
    import timeloom._spacy

    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["parsed"].spans["events"] and Path("relations.parquet").is_file()
    assert all(re.search(rf"\b{name}\b", page) for name in timeloom.__all__)


def test_the_notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.display_formatter.active_types = ["text/plain", "text/html"]
    shown = []
    try:
        for cell in json.loads((ROOT / "examples" / "tour.ipynb").read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                result = shell.run_cell("".join(cell["source"]))
                result.raise_error()
                shown.append(shell.display_formatter.format(result.result)[0].get("text/html", ""))
        sweep, own, accuracy = (shell.user_ns[name] for name in ("sweep", "own", "accuracy"))
    finally:
        InteractiveShell.clear_instance()
    assert any("<svg" in html and "destroyed" in html for html in shown)
    assert set(sweep.status) == {"met"} and abs(sweep.vague_share.iloc[-1] - 0.5) <= 0.02 + 1e-6
    assert own.converged and accuracy["constrained"] > accuracy["baseline"] + 0.05
