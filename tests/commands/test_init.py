import tomllib

import pytest

from reproof.scaffold.init import source_url

OWN = ("Snakefile", "Makefile", "README.md", "pyproject.toml", ".gitignore", ".gitattributes")
NESTED = ("profiles/default/config.yaml", "config/config.yaml", "results/README.md")


@pytest.mark.parametrize("options", [[], ["--blank"]])
def test_either_project_stands_alone(tmp_path, command, root, options):
    folder = tmp_path / "new" / "Études (2)"
    assert command("init", folder, *options).status == 0
    assert all((folder / name).is_file() for name in (*OWN, *NESTED))
    assert not (folder / "data/external").exists()
    settings = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    assert settings["name"] == "etudes-2-paper"
    assert settings["dependencies"] == [f"reproof[rd] @ {root.as_uri()}"]
    bundled = {path.name for path in (root / "config/studies").iterdir()}
    studies = {path.name for path in (folder / "config/studies").iterdir()}
    assert studies == ({"example.yaml"} if options else bundled)


def test_an_example_says_to_fetch_its_data(tmp_path, command):
    status, out, _ = command("init", tmp_path, "--example", "driving")
    assert status == 0 and "fetch" in out
    assert all((tmp_path / name).is_file() for name in (*OWN, *NESTED))
    assert [path.name for path in (tmp_path / "config/studies").iterdir()] == ["driving.yaml"]


def test_an_example_must_be_one_of_those_shipped(tmp_path, refused):
    assert "did you mean 'china_shock'" in refused("init", tmp_path, "--example", "china-shock")
    assert "'wellness'" in refused("init", tmp_path, "--example", "..")
    assert "choose one" in refused("init", tmp_path, "--example", "driving", "--blank")


def test_an_empty_project_has_no_study_and_no_data(tmp_path, command, refused):
    assert "choose one" in refused("init", tmp_path, "--empty", "--blank")
    assert command("init", tmp_path, "--empty").status == 0
    assert (tmp_path / "config/config.yaml").is_file()
    assert not [*tmp_path.glob("config/studies/*"), *tmp_path.glob("data/*/*")]


def test_other_files_in_the_folder_stay(tmp_path, command):
    (tmp_path / "notes.txt").write_text("mine")
    assert command("init", tmp_path, "--blank").status == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["README.md", "config/study.schema.json", "data", "results"])
def test_nothing_is_written_if_a_file_is_in_the_way(tmp_path, refused, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    message = refused("init", tmp_path, "--blank")
    assert name in message
    assert "nothing was written" in message


def test_a_dangling_link_is_not_written_through(tmp_path, refused):
    (tmp_path / "Makefile").symlink_to(tmp_path / "elsewhere")
    assert "already exists" in refused("init", tmp_path, "--blank")


def test_a_place_that_cannot_be_written_is_refused(tmp_path, refused):
    (tmp_path / "file").touch()
    assert "is not a folder" in refused("init", tmp_path / "file/project")
    assert "too long" in refused("init", tmp_path / "new" / ("x" * 300))


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": "file:///my files/r.whl", "archive_info": {}}, "file:///my%20files/r.whl"),
        ({"url": "file:///my%20files/r", "dir_info": {}}, "file:///my%20files/r"),
        (
            {"url": "https://example.org/r", "vcs_info": {"vcs": "git", "commit_id": "c0ffee"}},
            "git+https://example.org/r@c0ffee",
        ),
    ],
)
def test_the_requirement_is_the_source_of_this_copy(origin, expected):
    assert source_url(origin) == expected
