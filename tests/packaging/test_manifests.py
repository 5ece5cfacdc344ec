"""The root's wheel stands in for all five packages, and the root's package.json for the one in npm/."""

import importlib
import json
import re
import tomllib

import pytest
from packaging.requirements import Requirement

from scripts.workspace import MEMBERS, ROOT, SUITE
from websearch_core.roster import installed_specs

NPM, NPM_ROOT = (json.loads((ROOT / name).read_bytes()) for name in ("npm/package.json", "package.json"))
each_member = pytest.mark.parametrize("member", MEMBERS, ids=lambda member: member.key)


def entry_points(package):
    groups = {"console_scripts": package.project.get("scripts", {}), **package.project.get("entry-points", {})}
    return {(group, *entry) for group, entries in groups.items() for entry in entries.items()}


def test_the_root_needs_what_the_members_need_and_none_of_them():
    assert set(SUITE.requirements(extras=True)) == {
        line for member in MEMBERS for line in member.outside_requirements()
    }


def test_the_root_has_the_members_commands_and_entry_points():
    assert entry_points(SUITE) == set().union(*map(entry_points, MEMBERS))


def test_the_root_holds_every_module():
    wheel = tomllib.loads(SUITE.manifest.read_text(encoding="utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    modules = {marker.parent for marker in ROOT.glob("packages/*/src/*/py.typed")}
    assert {ROOT / path for path in wheel["packages"]} == modules
    assert len(modules) == len(MEMBERS)


@each_member
def test_a_member_accepts_its_siblings_as_they_are(member):
    ranges = {line.name: line.specifier for line in map(Requirement, member.requirements(extras=True))}
    assert all(sibling.version in ranges[sibling.name] for sibling in member.siblings(extras=True))
    assert member.project["requires-python"] == SUITE.project["requires-python"]


@each_member
def test_a_module_that_states_a_version_states_its_packages(member):
    module = importlib.import_module(f"websearch_{member.key}")
    assert getattr(module, "__version__", member.version) == member.version


def test_both_npm_manifests_describe_the_same_plugin_and_launcher():
    for manifest, folder in ((NPM, ""), (NPM_ROOT, "npm/")):
        assert (manifest["name"], manifest["version"]) == (NPM["name"], SUITE.version)
        assert manifest["main"] == folder + NPM["main"]
        assert manifest["bin"] == {"websearch": folder + NPM["bin"]["websearch"]}
        assert manifest["dsh"]["bundle"]["patch"] == folder + NPM["dsh"]["bundle"]["patch"]
        assert "dependencies" not in manifest
    assert f'name: "{NPM["name"]}"' in (ROOT / "npm" / NPM["dsh"]["bundle"]["patch"]).read_text(encoding="utf-8")
    assert "scripts" not in NPM_ROOT  # pnpm refuses a git dependency that has build scripts.


def test_the_launcher_asks_for_the_python_that_the_packages_need():
    assert f'"{SUITE.project["requires-python"]}"' in (ROOT / "npm/locate.js").read_text(encoding="utf-8")


def test_the_dsh_plugin_looks_up_every_providers_key():
    source = (ROOT / "npm/dsh/environment.js").read_text(encoding="utf-8")
    looked_up = {f"{service}_API_KEY" for service in json.loads(re.search(r"SERVICES = (.*);", source)[1])}
    variables = {setting.name for spec in installed_specs() for setting in spec.variables}
    assert looked_up == {name for name in variables if name.endswith("_API_KEY")}
