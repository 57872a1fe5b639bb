"""The package as users install it, run from outside the checkout."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import urllib.request
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PACKAGED = ("core", "models", "pages", "sample_docs", "timeloom")


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(autouse=True)
def without_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    copy = tmp_path_factory.mktemp("source")
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", "app.py"):
        shutil.copy(ROOT / file, copy)
    author = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "core.compression=0",
    ]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Copy"]):
        run("git", *author, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_but_the_labelled_texts(wheel, repository):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = run("git", "ls-files", *PACKAGED, cwd=repository).splitlines()
    # The labelled texts serve training in a checkout, and would only add to the download.
    tracked = [name for name in tracked if not name.startswith("models/recipes/dated_texts/")]
    assert names == {"timeloom/" + name.removeprefix("timeloom/") for name in tracked}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_extracts_and_serves(source, wheel, repository, tmp_path, browser):
    home = tmp_path / "environment"
    venv.create(home)
    python = home / "bin" / "python"
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", package)
    # The dependencies are borrowed from this environment, whose own link to the checkout is not.
    (site,) = home.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import timeloom.core as c; print(c.__file__)", cwd=tmp_path)
    assert Path(where).is_relative_to(site)

    timeloom = home / "bin" / "timeloom"
    result = json.loads(run(timeloom, "extract", "-", input="The dam burst.", cwd=tmp_path))
    assert [mention["text"] for mention in result["mentions"]] == ["burst"]

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [timeloom, "app", "--port", str(port)]
    server = subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    )
    try:
        _wait_for(f"http://127.0.0.1:{port}/_stcore/health")
        with browser.new_page() as page:
            page.goto(f"http://127.0.0.1:{port}")
            page.locator("canvas").first.wait_for(timeout=120_000)
            expect(page.get_by_text("Kestrel Dam").first).to_be_visible()
    finally:
        server.terminate()
        server.wait()


def _wait_for(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(240):
        try:
            return opener.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.25)
    pytest.fail(f"{url} never answered")
