"""The first download of a backbone, by the hub's real client from a server on 127.0.0.1."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

NAME, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": bytes(25_000_000)}
PROGRAM = f"""
import json, timeloom
from timeloom.models.backbone import backbone_folder
for _ in range(3):
    shares = []
    try:
        found = str(backbone_folder({NAME!r}, lambda _, share: shares.append(share)))
    except timeloom.TimeloomError as error:
        found = str(error)
    print(json.dumps([found, shares]))
"""


@pytest.fixture
def hub():
    """Serves the files, but refuses the weights the first time that it is asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append((self.command, self.path))
            content = FILES.get(self.path.removeprefix(f"/{NAME}/resolve/{REVISION}/"))
            first = asked.count(("HEAD", self.path)) == 1
            if content is None or (first and self.path.endswith(".safetensors")):
                return self.send_error(403)
            self.send_response(200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(content if self.command == "GET" else b"")

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_the_first_download_is_pinned_shows_progress_and_is_not_repeated(hub, tmp_path):
    address, asked = hub
    others = ("HF_", "TIMELOOM_BACKBONE", "HTTP", "ALL_PROXY")
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith(others)}
    environment |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True, timeout=90
    )
    assert result.returncode == 0, result.stderr
    (refusal, _), (folder, shares), again = map(json.loads, result.stdout.splitlines())
    assert refusal.startswith(f"Cannot download {NAME}") and "TIMELOOM_BACKBONE" in refusal
    assert all((tmp_path / folder / name).read_bytes() == FILES[name] for name in FILES)
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1
    assert again == [folder, []]
    fetched = [path.rpartition("/")[2] for method, path in asked if method == "GET"]
    assert [name for name in fetched if name in FILES] == list(FILES)
