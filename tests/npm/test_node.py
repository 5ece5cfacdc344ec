"""Runs each `*.test.js` file of this folder with Node's test runner."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

HERE = Path(__file__).parent
NODE, NPM = shutil.which("node"), shutil.which("npm")

pytestmark = pytest.mark.skipif(not NODE, reason="Node is not installed")


@pytest.fixture(scope="module", autouse=True)
def node_modules():
    """Installs the dev dependencies once. Being module-scoped, it still has the user's own home and proxy."""
    if (HERE / "node_modules").exists():
        return
    pyproject = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    before = pyproject["tool"]["uv"]["exclude-newer"]
    # Installed aside and then moved, so that neither a parallel run nor an interrupted one leaves half a folder.
    with tempfile.TemporaryDirectory(dir=HERE, prefix="node_modules-") as aside:
        shutil.copy(HERE / "package.json", aside)
        subprocess.run([NPM, "install", "--ignore-scripts", "--no-audit", "--before", before], cwd=aside, check=True)
        with contextlib.suppress(OSError):
            Path(aside, "node_modules").rename(HERE / "node_modules")


@pytest.mark.parametrize("file", sorted(path.name for path in HERE.glob("*.test.js")))
def test_node(file):
    env = os.environ | {"PYTHON": sys.executable}
    assert subprocess.run([NODE, "--test", file], cwd=HERE, env=env).returncode == 0
