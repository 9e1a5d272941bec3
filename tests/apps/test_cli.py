import tomllib

import pytest
import yaml
from miniature import CHECKOUT
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.errors import UserError


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("export reel r.mp4 --before 1 --before 2", "--before"),
        ("import in.xml --video=a --video b", "--video"),
        ("plays --team GS saved.json --team CLE", "--team"),
        ("locate v.mp4 --at 1 --at 2 --action dunk --action layup", "--action"),
        ("track v.mp4 --start 1 --start 2", "--start"),
    ],
)
def test_an_option_of_one_value_cannot_be_repeated(command, option):
    with pytest.raises(UserError, match=f"^{option} takes one value"):
        CliRunner().invoke(app, command.split(), catch_exceptions=False)


def test_the_arguments_of_run_pass_on_whole(monkeypatch):
    passed = []
    monkeypatch.setattr(
        "whodunk.project.launch.run_workflow", lambda typed, _, brief: passed.extend(typed)
    )
    arguments = ["--quiet", "rules", "--quiet", "host"]
    CliRunner().invoke(app, ["run", *arguments], catch_exceptions=False)
    assert passed == arguments


def test_the_version_is_the_one_to_cite():
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert CliRunner().invoke(app, ["--version"]).stdout == f"whodunk {version}\n"
    assert yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())["version"] == version
