"""The manual is true to the code: its examples run, its settings exist, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.support.engines import Web
from websearch_core.roster import installed_specs
from websearch_core.settings import CORE_SETTINGS, Settings
from websearch_mcp.settings import HTTP_TOKEN, TOOLSET

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("packages/*/README.md"), *ROOT.glob("npm/README.md")]
WITH_EXAMPLES = ("README.md", "docs/library.md", "packages/websearch-core/README.md")
SETTINGS = {
    setting.name: setting
    for setting in (*CORE_SETTINGS, TOOLSET, HTTP_TOKEN, *(s for spec in installed_specs() for s in spec.variables))
}
ARTICLE = "<title>Tides</title><h1>How tides work</h1><p>Spring tides come with the full moon, and reach 4.2 m.</p>"


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples():
    for page in WITH_EXAMPLES:
        for number, code in enumerate(re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL), 1):
            yield pytest.param(code, id=f"{page}-{number}")


def documented_defaults():
    rows = re.findall(r"^\| (`[A-Z].*?) \|(.*?)\|", text_of("docs/settings.md"), re.MULTILINE)
    return {name: default.strip() for names, default in rows for name in re.findall(r"`(\w+)`", names)}


@pytest.mark.parametrize("code", list(examples()))
def test_an_example_runs_and_prints(code, serve, tmp_path, monkeypatch, capsys):
    web = Web()
    server = serve(lambda request: ARTICLE if request.host.startswith("site") else web(request))
    for name, value in server.as_the_web(tmp_path).items():
        monkeypatch.setenv(name, value)
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out.strip()


def test_every_setting_is_documented_and_no_other():
    assert set(documented_defaults()) == set(SETTINGS)


def test_the_documented_defaults_are_the_real_ones():
    literal = {
        name: found[1] for name, text in documented_defaults().items() if (found := re.fullmatch("`([^`]+)`", text))
    }
    assert {name: Settings(literal)[SETTINGS[name]] for name in literal} == {n: SETTINGS[n].default for n in literal}
    assert set(literal) >= {name for name, setting in SETTINGS.items() if setting.default}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    assert [link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose) if not (page.parent / link).exists()] == []
