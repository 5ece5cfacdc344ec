"""scripts/release.py, on a copy of the repository's manifests."""

import json
import re
import shutil
import sys
from unittest import mock

import pytest

from scripts.workspace import ROOT

COPIED = ("*.toml", "package.json", "npm/package.json", "npm/dsh/*.yml", "scripts/*.py", "packages/*/*.toml")


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The copy's own script, with every package at 0.1.0."""
    for pattern in (*COPIED, "packages/*/src/*/__init__.py"):
        for file in ROOT.glob(pattern):
            copy = tmp_path / file.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    monkeypatch.setattr(sys, "path", [str(tmp_path / "scripts"), *sys.path])
    with mock.patch.dict(sys.modules):
        import release

        for package in release.PACKAGES.values():
            release.set_version(package, "0.1.0")
        yield release


def command(release, line):
    with mock.patch.object(sys, "argv", ["release.py", *line.split()]):
        release.main()


def changed_versions(release):
    return {key: package.version for key, package in release.PACKAGES.items() if package.version != "0.1.0"}


def npm_fields(release, field):
    return {json.loads(manifest.read_bytes())[field] for manifest in release.NPM_MANIFESTS}


def test_a_bump_reaches_only_what_names_or_holds_the_package(release):
    command(release, "bump mcp 0.2.0")
    assert changed_versions(release) == {"mcp": "0.2.0", "cli": "0.1.1", "root": "0.2.0"}
    assert f"{release.PACKAGES['mcp'].name}>=0.2.0,<0.3" in release.PACKAGES["cli"].requirements(extras=True)
    assert npm_fields(release, "version") == {"0.2.0"}


def test_a_bump_of_core_changes_its_module_and_every_range(release):
    command(release, "bump core v1.4.2")
    core = release.PACKAGES["core"]
    assert '__version__ = "1.4.2"' in (core.folder / "src/websearch_core/__init__.py").read_text(encoding="utf-8")
    assert all(f"{core.name}>=1.4.2,<2" in member.requirements() for member in release.MEMBERS if member != core)


def test_the_root_never_goes_back(release):
    command(release, "bump root 2.0.0")
    command(release, "bump cli 0.1.1")
    assert changed_versions(release) == {"cli": "0.1.1", "root": "2.0.1"}


@pytest.mark.parametrize(
    "line", ["bump cli 0.1.0", "bump cli 0.2", "bump clii 0.2.0", "rename cli A_b", "rename cli @a/b"]
)
def test_a_bad_request_changes_nothing(release, line):
    before = [package.manifest.read_bytes() for package in release.PACKAGES.values()]
    with pytest.raises(SystemExit):
        command(release, line)
    assert [package.manifest.read_bytes() for package in release.PACKAGES.values()] == before


def test_a_new_name_reaches_every_requirement_but_no_command_or_folder(release):
    mcp, cli, root = (release.PACKAGES[key] for key in ("mcp", "cli", "root"))
    command(release, "rename mcp another-name")
    assert mcp.name == "another-name"
    assert mcp in cli.siblings(extras=True)
    assert "websearch-mcp" in mcp.project["scripts"]
    for kept in ('"another-name",', "another-name = { workspace", "packages/websearch-mcp/src", "websearch-mcp = "):
        assert kept in root.manifest.read_text(encoding="utf-8")


def test_a_new_npm_name_reaches_the_dsh_patch(release):
    command(release, "rename npm @owner/search")
    assert npm_fields(release, "name") == {"@owner/search"}
    assert 'name: "@owner/search"' in release.DSH_PATCH.read_text(encoding="utf-8")


@pytest.fixture
def steps(release):
    """Stands in for building, checking and running commands, and gives the record of them."""
    release.DIST.mkdir()
    for name in ("npm.tgz", *(f"{each.name.replace('-', '_')}-0.1.0.tar.gz" for each in release.PACKAGES.values())):
        (release.DIST / name).touch()
    steps = mock.Mock(**{"run.return_value": ""})
    release.build, release.check, release.run = steps.build, steps.check, steps.run
    return steps


def test_publishing_is_a_dry_run_by_default(release, steps, capsys):
    command(release, "publish")
    assert [name for name, *_ in steps.mock_calls] == ["build", "check"]
    assert re.search(r"^npm publish .*\n.*dry run", capsys.readouterr().out, re.MULTILINE)


def test_each_package_is_uploaded_after_those_it_needs_and_npm_last(release, steps):
    command(release, "publish --upload")
    *uploads, npm = [call.args for call in steps.run.mock_calls if call.args[1] == "publish"]
    place = {each: uploads.index(("uv", "publish", *each.built(release.DIST))) for each in release.PACKAGES.values()}
    assert all(place[sibling] < place[package] for package in place for sibling in package.siblings(extras=True))
    assert npm[0] == "npm"


@pytest.mark.parametrize("fault", [{"run.return_value": " M README.md"}, {"check.side_effect": SystemExit}])
def test_nothing_is_uploaded_with_uncommitted_changes_or_after_a_failed_check(release, steps, fault):
    steps.configure_mock(**fault)
    with pytest.raises(SystemExit):
        command(release, "publish --upload")
    assert [call.args[0] for call in steps.run.mock_calls] == ["git"]
