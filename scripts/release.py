"""Bump, rename and publish the packages. See docs/releasing.md."""

import argparse
import json
import re
from pathlib import Path

from check_install import check
from workspace import MEMBERS, ROOT, SUITE, Package, build, in_dependency_order, npm_tarball, run

DIST = ROOT / "dist"
PACKAGES = {package.key: package for package in (*MEMBERS, SUITE)}
NPM_MANIFESTS = (ROOT / "npm/package.json", ROOT / "package.json")
DSH_PATCH = ROOT / "npm/dsh/cordis.patch.yml"

Version = tuple[int, ...]


def bump(keys: list[str], version: Version) -> None:
    """Gives `keys` the version. Whatever names or holds them has changed too, so it gets a new one as well."""
    chosen = [PACKAGES[key] for key in keys]
    for package in chosen:
        if version <= parse_version(package.version):
            raise SystemExit(f"{package.name} is at {package.version}. Choose a higher version.")
    dependents = [member for member in MEMBERS if set(chosen) & set(member.siblings(extras=True))]
    versions = {package: next_patch(package) for package in dependents}
    versions |= {SUITE: max(version, next_patch(SUITE))} | dict.fromkeys(chosen, version)

    for package, new in versions.items():
        print(f"{package.name}: {package.version} -> {dotted(new)}")
        set_version(package, dotted(new))
        for sibling in chosen:
            edit(package.manifest, rf'(?<="{re.escape(sibling.name)})>=[^"]*', compatible_range(version))


def set_version(package: Package, version: str) -> None:
    edit(package.manifest, r'(?<=^version = ")[^"]*', version)
    for module in package.folder.glob("src/*/__init__.py"):
        edit(module, r'(?<=^__version__ = ")[^"]*', version)
    if package == SUITE:
        for manifest in NPM_MANIFESTS:
            edit(manifest, r'(?<=^  "version": ")[^"]*', version)


def rename(key: str, name: str) -> None:
    """Changes the name that an index knows. Folders, modules and commands keep theirs."""
    scope = r"(@[a-z0-9-]+/)?" if key == "npm" else ""
    if not re.fullmatch(rf"{scope}[a-z0-9]+(-[a-z0-9]+)*", name):
        raise SystemExit(f"{name!r} is not a package name. Use lower-case letters, digits and hyphens.")
    if key == "npm":
        old = json.loads(NPM_MANIFESTS[0].read_text(encoding="utf-8"))["name"]
        for file in (*NPM_MANIFESTS, DSH_PATCH):
            edit(file, f'"{re.escape(old)}"', f'"{name}"')
    elif any(package.name == name for package in PACKAGES.values()):
        raise SystemExit(f"{name} already names one of the packages.")
    else:
        old = PACKAGES[key].name
        for package in PACKAGES.values():
            # A quoted name or requirement, or a key of [tool.uv.sources].
            edit(package.manifest, rf'(?<="){re.escape(old)}(?=["\[>])|^{re.escape(old)}(?= = {{)', name)
    print(f"{old} -> {name}. `git grep {old}` shows where the docs and messages mention it.")


def publish(upload: bool) -> None:
    if upload and run("git", "status", "--porcelain", cwd=ROOT):
        raise SystemExit("There are uncommitted changes. Commit them, so that the release is a commit.")
    build(DIST)
    check(DIST)
    # npm goes last: if an upload fails, the same command can be repeated, as uv passes over what is already there.
    commands = [["uv", "publish", *package.built(DIST)] for package in in_dependency_order()]
    for command in [*commands, ["npm", "publish", "--access", "public", npm_tarball(DIST)]]:
        print(*(part.relative_to(ROOT) if isinstance(part, Path) else part for part in command), flush=True)
        if upload:
            run(*command, cwd=ROOT, stdout=None)
    print("Published." if upload else "That was a dry run. Add --upload to run those commands.")


def parse_version(text: str) -> Version:
    if not re.fullmatch(r"v?\d+\.\d+\.\d+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a version such as 1.2.3")
    return tuple(map(int, text.removeprefix("v").split(".")))


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def next_patch(package: Package) -> Version:
    major, minor, patch = parse_version(package.version)
    return major, minor, patch + 1


def compatible_range(version: Version) -> str:
    major, minor, _ = version
    return f">={dotted(version)},<{major + 1 if major else f'0.{minor + 1}'}"


def edit(file: Path, pattern: str, replacement: str) -> None:
    """Replaces text in place, keeping comments, layout and line endings."""
    text = file.read_bytes().decode()
    file.write_bytes(re.sub(pattern, replacement, text, flags=re.MULTILINE).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("bump", help="give packages a new version, and update what depends on them")
    command.add_argument("keys", nargs="+", choices=PACKAGES)
    command.add_argument("version", type=parse_version)
    command.set_defaults(action=bump)

    command = commands.add_parser("rename", help="change a package's published name")
    command.add_argument("key", choices=[*PACKAGES, "npm"])
    command.add_argument("name")
    command.set_defaults(action=rename)

    command = commands.add_parser("publish", help="build into dist/, check, and show what would be uploaded")
    command.add_argument("--upload", action="store_true", help="really upload")
    command.set_defaults(action=publish)

    arguments = vars(parser.parse_args())
    arguments.pop("action")(**arguments)


if __name__ == "__main__":
    main()
