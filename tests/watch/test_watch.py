"""`reproof watch`, run as a user runs it, and read through the updates that its page is sent."""

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

FILES = {
    "config/config.yaml": "title: Lines\nrounding_draws: 200\n",
    "config/studies/line.yaml": """
data: data/derived/points.parquet
labels: {x: Dose}
variables: {square: x**2}
models:
  ols: {formula: y ~ x}
  curve: {formula: y ~ square}
computations: [scaled]
tables:
  main: {columns: [ols], digits: 2}
  extra: {kind: numbers, key: "{row}", rows: [scaled], columns: [value], digits: 0}
figures:
  cloud: {kind: scatter, x: x, y: y, fits: ols}
  drawn: {kind: script}
""",
    "config/studies/rounded.yaml": """
data: data/raw/points.csv
variables: {z: 2 * x}
models:
  plain: {formula: y ~ x}
  twice: {formula: y ~ z}
""",
    "data/raw/points.csv": "x,y\n1,2\n2,4\n3,7\n4,7\n",
    "data/raw/points.yaml": "columns: {y: {rounding: 1}}\n",
    "data/published/line.csv": "key,printed\nols/all/x/estimate,1.80\n",
    "data/published/rounded.csv": """key,printed
plain/all/x/estimate,1.9
twice/all/z/estimate,0.95
""",
    "factor.txt": "111",
    "workflow/prepare/points.py": """
INPUTS = {"points": "data/raw/points.csv"}

def prepare(points):
    return points
""",
    "workflow/scripts/line.py": """
from pathlib import Path

def scaled(results):
    return {"scaled": float(Path("factor" + ".txt").read_text())}

def drawn(results, axes):
    axes.plot(results.column("square"), color="red")
""",
}


class Watcher:
    """The running command, and what its page shows."""

    def __init__(self, root, study):
        self.root, self.parts = root, {}
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        command = [Path(sys.executable).with_name("reproof"), "watch", study]
        self.process = subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True)
        self.address = urlsplit(self.process.stdout.readline().split()[-1])
        self.events = self.get(f"{self.address.path}events")

    def get(self, path, **headers):
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        connection.request("GET", path, headers=headers)
        return connection.getresponse()

    def next_update(self):
        """Wait for an update to end, and give the names of the steps that it computed."""
        while True:
            if (line := self.events.readline().strip()).startswith(b"data:"):
                view = json.loads(line[5:])
                self.parts = {name: (self.parts | view["html"])[name] for name in view["names"]}
                self.error = view["error"]
                if self.error or "up to date" in view["status"]:
                    assert not view["waiting"]
                    return set(view["status"].partition(" s: ")[2].rstrip(".").split(", "))
            assert self.process.poll() is None

    def save(self, name, old, new):
        """As editors do, by putting a new file in the old one's place."""
        path = self.root / name
        assert old in path.read_text()
        (draft := path.with_name(".draft")).write_text(path.read_text().replace(old, new))
        draft.replace(path)
        return self.next_update()

    def text(self, part):
        return re.sub("<.*?>", "", self.parts[part])


@pytest.fixture
def watch(tmp_path):
    started = []

    def start(study):
        started.append(watcher := Watcher(tmp_path, study))
        watcher.next_update()
        assert watcher.error == ""
        return watcher

    yield start
    for watcher in started:
        watcher.process.kill()
        watcher.process.communicate()


@pytest.mark.not_preloaded
def test_each_save_is_shown_and_only_what_it_touches_is_computed(watch, tmp_path):
    page, study = watch("line"), "config/studies/line.yaml"
    assert "1.80" in page.text("table main") and "1 exact" in page.text("verdicts")

    before = page.parts["figure cloud"]
    assert page.save(study, "Dose", "Amount") == {"checks", "figure cloud"}
    assert "Amount" in page.text("table main") and page.parts["figure cloud"] != before
    assert page.save(study, "y ~ square", "y ~ square + x") == {"estimates", "numbers", "checks"}
    redrawn = {step for step in page.save(study, "x**2", "x**3") if "figure" in step}
    assert redrawn == {"figure drawn"}
    assert page.save("workflow/scripts/line.py", "red", "blue") == {"checks", "figure drawn"}
    assert "estimates" not in page.save("factor.txt", "111", "222")
    assert "222" in page.text("table extra")
    assert page.save("data/published/line.csv", "1.80", "1.70") == {"checks"}
    assert "1 mismatch" in page.text("verdicts")
    assert "figure cloud" in page.save("data/raw/points.csv", "4,7", "4,9")
    assert "2.40" in page.text("table main")
    page.save("workflow/prepare/points.py", "return points", "return points.assign(y=2 * points.y)")
    assert "4.80" in page.text("table main")

    page.save(study, "y ~ x}", "y ~ w}")
    assert "config/studies/line.yaml, line 6" in page.error and page.parts == {}
    page.save(study, "y ~ w}", "y ~ x}")
    assert "4.80" in page.text("table main") and not page.error

    page.process.send_signal(signal.SIGINT)
    printed = page.process.stdout.read()
    assert page.process.wait() == 130
    assert all(text in printed for text in ("Amount", "1 mismatch", "reproof: config/studies"))
    assert not (tmp_path / "results").exists() and not (tmp_path / "data/derived").exists()


def test_rounding_bands_follow_each_edit(watch):
    page = watch("rounded")
    assert "2 rounding" in page.text("verdicts")
    page.save("config/studies/rounded.yaml", "2 * x", "4 * x")
    assert "1 rounding, 1 mismatch" in page.text("verdicts")
    page.save("data/raw/points.yaml", "rounding: 1", "rounding: 0.01")
    assert "2 mismatch" in page.text("verdicts")


def test_the_page_is_for_this_machine_alone_and_no_file_is_served(watch):
    page = watch("rounded")
    secret = page.address.path
    assert page.address.hostname == "127.0.0.1"
    assert b"EventSource" in page.get(secret).read()
    assert page.get(secret, Host=f"example.org:{page.address.port}").status == 403
    for path in ("/", "/events", "/factor.txt", f"{secret}factor.txt", f"{secret}../factor.txt"):
        assert page.get(path).status == 404
    if sys.platform == "linux":
        # The kernel lists each listening socket as <address>:<port>, in hexadecimal.
        listed = re.findall(
            rf"(\w{{8}}):{page.address.port:04X} 0{{8}}:0000", Path("/proc/net/tcp").read_text()
        )
        assert [socket.inet_ntoa(int(one, 16).to_bytes(4, sys.byteorder)) for one in listed] == [
            "127.0.0.1"
        ]
