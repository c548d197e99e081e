import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from reproof.data.provenance.fetch import fetch
from reproof.errors import InputError

CONTENT = b"x,y\n" + b"1,2\n" * 1000
BODIES = {"/good": CONTENT, "/corrupt": CONTENT.replace(b"1", b"7"), "/short": CONTENT[:100]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/silent":
            return
        if self.path not in BODIES:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(BODIES[self.path])

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def described(tmp_path, address, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def described(route):
        (tmp_path / "raw").mkdir(exist_ok=True)
        sha256 = hashlib.sha256(CONTENT).hexdigest()
        (tmp_path / "raw/pay.yaml").write_text(f"url: {address}/{route}\nsha256: '{sha256}'")
        return tmp_path / "external/pay.csv"

    return described


def test_a_file_is_downloaded_once(described):
    path = described("good")
    assert fetch(path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == CONTENT
    assert not fetch(described("missing"))


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ("corrupt", "its checksum is"),
        ("short", "cut short after 100 bytes"),
        ("missing", "answered 404"),
        ("silent", "closed connection"),
    ],
)
def test_a_failed_download_leaves_nothing(described, route, words):
    path = described(route)
    with pytest.raises(InputError, match=f"pay.csv: could not be downloaded.*{words}"):
        fetch(path)
    assert list(path.parent.iterdir()) == []


def test_a_file_put_there_by_hand_is_verified_and_never_overwritten(described):
    path = described("good")
    path.parent.mkdir()
    path.write_bytes(b"mine")
    with pytest.raises(InputError, match="does not have the checksum"):
        fetch(path)
    assert path.read_bytes() == b"mine"


def test_only_external_files_with_a_checksum_are_downloaded(described, address, tmp_path):
    path = described("good")
    assert not fetch(tmp_path / "raw/pay.csv")
    assert not (tmp_path / "raw/pay.csv").exists()
    (tmp_path / "raw/pay.yaml").write_text(f"url: {address}/good")
    with pytest.raises(InputError, match="needs a `url` and a `sha256`"):
        fetch(path)
