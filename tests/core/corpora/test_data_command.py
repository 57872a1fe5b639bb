"""Every download here goes to a server of the test's own, on 127.0.0.1."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from tests.core.formats.test_annotation_readers import TDT, TIMEML
from timeloom._cli import build
from timeloom.core.corpora import fetch, sources, transfer
from timeloom.core.corpora.load import available_corpora, load_corpus
from timeloom.core.corpora.sources import SOURCES
from timeloom.core.errors import TimeloomError

FILES = {"tdg/dev.txt": TDT.encode(), "tdg/train.txt": TDT.encode() * 2}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path.rpartition("/")[2])
        if self.server.pauses:
            self.send_response(429)
            self.send_header("Retry-After", self.server.pauses.pop(0))
            self.end_headers()
            return
        content = self.server.files.get(self.path[1:])
        self.send_response(404 if content is None else 200)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def home(tmp_path, monkeypatch):
    checksums = {path: hashlib.sha256(content).hexdigest() for path, content in FILES.items()}
    monkeypatch.setattr(sources, "pinned_checksums", lambda: checksums)
    monkeypatch.setenv("TIMELOOM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.pauses = [], []
        server.files = {SOURCES["tdg"].remote(path): content for path, content in FILES.items()}
        server.get = lambda name: data(
            "download", name, "--mirror", f"http://127.0.0.1:{server.server_port}"
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def data(*arguments):
    return CliRunner().invoke(build("data"), ["data", *map(str, arguments)])


def test_the_pinned_checksums_are_those_of_the_corpora(corpora):
    checked = [source for source in SOURCES.values() if not source.unchecked]
    assert [len(source.checksums()) for source in checked] == [
        256,
        4,
        2,
        4,
        2,
        400,
        233,
        773,
        31,
        16,
        36,
        14,
    ]
    assert {fetch.status(source) for source in checked} == {fetch.DownloadStatus.PRESENT}


def test_the_list_gives_credit_terms_and_what_is_unchecked(home):
    listed = data().stdout
    assert listed == data("list").stdout
    assert all(source.credit in listed and source.terms in listed for source in SOURCES.values())
    assert (listed.count("[absent]"), listed.count("Checksum: none")) == (len(SOURCES), 2)


def test_a_download_loads_and_is_not_repeated(home, mirror):
    assert [mirror.get("tdg").exit_code for _ in range(2)] == [0, 0]
    assert mirror.asked == ["dev.txt", "train.txt"]
    assert len(load_corpus("tdg", "train").documents) == 2
    assert [path.name for path in home.iterdir()] == ["tdg"]


@pytest.mark.parametrize(("served", "cause"), [(None, "HTTP 404"), (b"other", "checksum")])
def test_a_failed_download_installs_nothing_and_resumes(home, mirror, served, cause):
    remote = SOURCES["tdg"].remote("tdg/train.txt")
    mirror.files[remote] = served
    assert cause in str(mirror.get("tdg").exception)
    assert "tdg" not in available_corpora()
    mirror.files[remote] = FILES["tdg/train.txt"]
    assert mirror.get("tdg").exit_code == 0
    assert mirror.asked == ["dev.txt", "train.txt", "train.txt"]


def test_a_changed_file_is_seen_and_fetched_again(home, mirror):
    mirror.get("tdg")
    (home / "tdg/dev.txt").write_text("edited")
    assert "tdg  [incomplete or changed]" in data().stdout
    mirror.get("tdg")
    assert (home / "tdg/dev.txt").read_bytes() == FILES["tdg/dev.txt"]


def test_the_withheld_sets_download_unchecked_and_load(home, mirror):
    platinum = SOURCES["platinum"]
    mirror.files |= {
        platinum.remote("matres/platinum.txt"): b"mill\tclosed\tsaid\t2\t1\tBEFORE\n",
        platinum.remote("tempeval3/te3-platinum/mill.tml"): TIMEML.encode(),
        SOURCES["tdg-test"].remote("tdg/test.txt"): TDT.encode(),
    }
    assert all("present, unchecked" in mirror.get(name).stderr for name in ("platinum", "tdg-test"))
    for name in ("platinum", "matres-platinum", "tdg"):
        [document] = load_corpus(name, "test").documents
        assert document.relations[0].source == "e1"


def test_an_unchecked_file_must_at_least_be_what_it_should(home, mirror):
    mirror.files[SOURCES["tdg-test"].remote("tdg/test.txt")] = b"Please sign in."
    mirror.files[SOURCES["platinum"].remote("matres/platinum.txt")] = b"../up\ta\tb\t2\t1\tBEFORE\n"
    assert "not the corpus's file" in str(mirror.get("tdg-test").exception)
    assert "not a MATRES file" in str(mirror.get("platinum").exception)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_adopting_a_checkout_with_other_line_ends(home, tmp_path):
    (clone := tmp_path / "clone" / "tdg_data").mkdir(parents=True)
    (clone / "dev.txt").write_bytes(FILES["tdg/dev.txt"].replace(b"\n", b"\r\n"))
    assert "no file train.txt" in str(data("adopt", "tdg", clone.parent).exception)
    (clone / "train.txt").write_bytes(b"other")
    assert "does not match its checksum" in str(data("adopt", "tdg", clone.parent).exception)
    (clone / "train.txt").write_bytes(FILES["tdg/train.txt"])
    assert data("adopt", "tdg", clone.parent).exit_code == 0
    assert fetch.status(SOURCES["tdg"]) is fetch.DownloadStatus.PRESENT


def test_a_busy_server_is_waited_for_as_long_as_it_asks(home, mirror, monkeypatch):
    waits = []
    monkeypatch.setattr(transfer.time, "sleep", waits.append)
    mirror.pauses = ["7", "Mon, 01 Jan 2001 00:00:00 GMT", "soon"]
    assert "Trying again in 7 s" in mirror.get("tdg").stderr
    assert waits == [7, 0, 8]
    assert fetch.status(SOURCES["tdg"]) is fetch.DownloadStatus.PRESENT


@pytest.mark.parametrize(("pauses", "cause"), [(["3600"], "60 minutes"), (["0"] * 9, "HTTP 429")])
def test_a_server_that_stays_busy_ends_the_download(home, mirror, pauses, cause):
    mirror.pauses = list(pauses)
    assert cause in str(mirror.get("tdg").exception)
    assert len(mirror.asked) == min(len(pauses), 5)


def test_many_files_come_in_one_archive_and_each_is_checked(home, mirror, monkeypatch):
    monkeypatch.setattr(fetch, "_MANY_FILES", 2)
    source, address = SOURCES["tdg"], f"http://127.0.0.1:{mirror.server_port}"
    owner, repository, commit, _ = source.remote("tdg/").split("/", 3)

    def serve(files):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for path, content in files.items():
                archive.writestr(f"{repository}-{commit}/tdg_data/{path[4:]}", content)
        mirror.files = {f"{owner}/{repository}/zip/{commit}": packed.getvalue()}

    serve(FILES | {"tdg/dev.txt": b"other"})
    with pytest.raises(TimeloomError, match="checksum"):
        fetch.download(source, address, address)
    serve(FILES | {"tdg/README": b"Not wanted."})
    fetch.download(source, address, address)
    assert mirror.asked == [commit, commit]
    assert sorted(path.name for path in home.rglob("*")) == ["dev.txt", "tdg", "train.txt"]
