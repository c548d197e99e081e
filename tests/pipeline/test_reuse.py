"""An edit redraws and refits only what it touches, and leaves what a cold build would."""

import pytest

STUDY, SCRIPT = "config/studies/s.yaml", "workflow/scripts/s.py"
FILES = {
    STUDY: """\
data: data/raw/s.csv
variables: {square: x**2}
samples: {early: x < 5}
labels: {x: Dose}
models:
  line: {formula: y ~ x}
  curve: {formula: y ~ square}
figures:
  fitted: {kind: scatter, x: x, y: y, fits: line}
  squares: {kind: histogram, x: square, sample: early}
  drawn: {kind: script}
""",
    SCRIPT: """\
def drawn(results, axes):
    axes.axhline(results.numbers["curve/all/square/estimate"], color="red")
""",
    "data/raw/s.csv": "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n",
}
EVERY = {"fitted", "squares", "drawn"}


@pytest.fixture
def project(new_checkout):
    return new_checkout(files=FILES)


def drawn_by(project, *arguments):
    project.run("results/s/figures", *arguments)
    lines = (project.root / "logs/s/figures.log").read_text(encoding="utf-8").splitlines()
    return {line.removesuffix(": drawn") for line in lines if line.endswith(": drawn")}


def files(project):
    return {path.name: path.read_bytes() for path in project.root.glob("results/s/figures/[!.]*")}


def test_only_what_an_edit_touches_is_drawn(project):
    assert drawn_by(project) == EVERY
    project.edit("data/raw/s.csv", "10.1", "11.1")
    assert drawn_by(project) == EVERY
    project.edit(STUDY, "y ~ square}", "y ~ square + x}")
    assert drawn_by(project) == {"drawn"}
    project.edit(STUDY, "x < 5", "x < 4")
    project.edit(SCRIPT, "red", "blue")
    assert drawn_by(project) == {"squares", "drawn"}
    project.edit(STUDY, "{x: Dose}", "{x: Dose, y: Response}")
    assert drawn_by(project) == {"fitted"}
    incremental = files(project)
    assert drawn_by(project, "--forceall") == EVERY
    assert files(project) == incremental


def test_a_figure_that_opens_a_file_follows_it(project):
    (project.root / "level.txt").write_text("1", encoding="utf-8")
    project.edit(SCRIPT, 'color="red"', 'xmax=float(open("level" + ".txt").read())')
    drawn_by(project)
    project.edit(STUDY, "Dose", "Amount")
    drawn_by(project)
    before = files(project)
    project.edit("level.txt", "1", "0.5")
    assert drawn_by(project) == {"drawn"}
    assert files(project)["drawn.svg"] != before["drawn.svg"]


def test_only_what_an_edit_touches_is_refitted_for_the_bands(new_checkout):
    rounded = {
        "data/raw/s.yaml": "columns:\n  y: {rounding: 0.1}\n",
        "data/published/s.csv": "key,printed\nline/all/x/estimate,1.99\n",
        STUDY: FILES[STUDY] + "values: {gap: '`line/all/r2` - `curve/all/r2`'}\n",
    }
    project, bands = new_checkout(files=FILES | rounded), "results/s/bands.csv"

    def refitted(*arguments):
        project.run(bands, *arguments)
        return (project.root / "logs/s/bands.log").read_text(encoding="utf-8").splitlines()[0]

    refitted()
    project.edit("data/raw/s.yaml", "0.1", "0.2")
    assert refitted() == "refitted: line, curve, summary/correlation tables"
    project.edit(STUDY, "x**2", "x**3")
    assert refitted() == "refitted: curve"
    incremental = project.rows(bands)
    assert "gap" in {row["key"] for row in incremental}
    assert refitted("--forceall") == "refitted: line, curve, summary/correlation tables"
    assert project.rows(bands) == incremental
