"""The repository's Python packages as their pyproject.toml files describe them, and how they are built."""

import os
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Package:
    folder: Path

    @property
    def manifest(self) -> Path:
        return self.folder / "pyproject.toml"

    @property
    def project(self) -> dict[str, Any]:
        return dict(tomllib.loads(self.manifest.read_text(encoding="utf-8"))["project"])

    @property
    def key(self) -> str:
        """A short name such as `core`. It stays when the published name changes."""
        return "root" if self.folder == ROOT else self.folder.name.partition("-")[2]

    @property
    def name(self) -> str:
        return str(self.project["name"])

    @property
    def version(self) -> str:
        return str(self.project["version"])

    def requirements(self, *, extras: bool = False) -> list[str]:
        optional = self.project.get("optional-dependencies", {}).values() if extras else []
        return [line for lines in (self.project["dependencies"], *optional) for line in lines]

    def siblings(self, *, extras: bool = False) -> list["Package"]:
        """The packages of this repository that it depends on."""
        names = set(map(name_in, self.requirements(extras=extras)))
        return [member for member in MEMBERS if member.name in names]

    def outside_requirements(self) -> list[str]:
        ours = {member.name for member in MEMBERS}
        return [line for line in self.requirements() if name_in(line) not in ours]

    def built(self, dist: Path, suffix: str = "") -> list[Path]:
        return sorted(dist.glob(f"{re.sub(r'[-_.]+', '_', self.name)}-{self.version}*{suffix}"))


SUITE = Package(ROOT)
MEMBERS = [Package(manifest.parent) for manifest in sorted(ROOT.glob("packages/*/pyproject.toml"))]


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def in_dependency_order() -> list[Package]:
    """Every package, each after those that it or its extras need."""
    needs = {member: member.siblings(extras=True) for member in MEMBERS}
    return [*TopologicalSorter(needs).static_order(), SUITE]


def build(dist: Path) -> None:
    """Fills `dist` with each package's source archive, the wheel made from that archive, and the npm tarball."""
    run("uv", "build", "--quiet", "--all-packages", "--clear", "--out-dir", dist, cwd=ROOT)
    run("npm", "pack", "--silent", "--pack-destination", dist, cwd=ROOT / "npm")


def npm_tarball(dist: Path) -> Path:
    [tarball] = dist.glob("*.tgz")
    return tarball


def installed(program: str | Path) -> str:
    """The program's file, which on Windows has a suffix such as .exe or .cmd."""
    folder, name = os.path.split(program)
    if found := shutil.which(name, path=folder or None):
        return found
    raise SystemExit(f"{program} is not installed.")


def run(program: str | Path, *args: str | Path, **options: Any) -> str:
    """A command's output. Its failure ends the script."""
    done = subprocess.run([installed(program), *args], encoding="utf-8", **{"stdout": subprocess.PIPE, **options})
    if done.returncode:
        output = "".join(filter(None, [done.stdout, done.stderr]))
        raise SystemExit(f"{output}{Path(program).name} {args[0]} failed with exit code {done.returncode}.")
    return str(done.stdout)
