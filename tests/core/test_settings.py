import genericpath
import os
from pathlib import Path

import pytest

from websearch_core import AsyncClient, SettingsError, api_key
from websearch_core.settings import (
    CACHE_DB,
    CORE_SETTINGS,
    MAX_STATS_ROWS,
    PROVIDERS,
    STRATEGY,
    TIMEOUT_S,
    Settings,
    default_env_file,
)

KEY = api_key("ACME_API_KEY")


def write_env_file(data):
    default_env_file().parent.mkdir(parents=True)
    default_env_file().write_bytes(data)


def test_arguments_beat_the_environment_which_beats_the_file(monkeypatch):
    write_env_file(b"WEB_SEARCH_TIMEOUT_S=1\nWEB_SEARCH_STRATEGY=fuse\n")
    monkeypatch.setenv("WEB_SEARCH_TIMEOUT_S", "2")
    monkeypatch.setenv("WEB_SEARCH_STRATEGY", "")
    assert Settings({"WEB_SEARCH_TIMEOUT_S": 3})[TIMEOUT_S] == 3
    assert (Settings()[TIMEOUT_S], Settings().source(TIMEOUT_S)) == (2, "environment")
    assert (Settings()[STRATEGY], Settings().source(STRATEGY)) == ("fuse", str(default_env_file()))


def test_the_working_directorys_file_is_never_read(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("ACME_API_KEY=theirs", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert Settings()[KEY] == ()


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfACME_API_KEY=k$1,k2\r\n",
        b"# keys\rexport ACME_API_KEY = 'k$1, k2 '  # mine\r",
        'ACME_API_KEY="k$1，k2"\r\n'.encode("utf-16"),
        "# 密钥\nACME_API_KEY=k$1,k2".encode("gbk"),
        b"acme_api_key=k$1,k2",
        "ACME_API_KEY=\u200bk$1,k2\xa0".encode(),
    ],
)
def test_a_file_as_people_save_it(data):
    write_env_file(data)
    assert Settings()[KEY] == ("k$1", "k2")


@pytest.mark.parametrize("line", [b"ACME_API_KEY: secret", b'$env:ACME_API_KEY="secret"', b"secret"])
def test_a_line_that_is_not_understood_is_named_but_not_shown(line):
    write_env_file(b"A=1\n\n\n%b\n" % line)
    with pytest.raises(SettingsError, match="Line 4 of") as raised:
        Settings()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("path", ["none.env", "~no-such-user/.env"])
def test_a_missing_named_file_is_an_error(path):
    with pytest.raises(SettingsError, match="cannot be read"):
        Settings(env_file=path)


def test_a_home_that_cannot_be_entered_has_no_file(monkeypatch):
    def forbidden(*_, **__):
        raise PermissionError

    write_env_file(b"ACME_API_KEY=theirs")
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", forbidden)
        patch.setattr(os.path, "isfile", genericpath.isfile)  # Windows has one that does without os.stat.
        assert Settings()[KEY] == ()


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_a_windows_path_keeps_its_backslashes(quote):
    path = r"C:\Users\nam\temp\a.db"
    write_env_file(f"WEB_SEARCH_CACHE_DB={quote}{path}{quote}".encode())
    assert Settings()[CACHE_DB] == Path(path)


def test_a_path_may_name_a_variable(monkeypatch):
    monkeypatch.setenv("FOLDER", "data")
    write_env_file(b"WEB_SEARCH_CACHE_DB=${FOLDER}/a.db")
    assert Settings()[CACHE_DB] == Path("data/a.db")


def test_each_of_several_keys_may_be_quoted():
    assert Settings({KEY.name: '"k1", "k2"'})[KEY] == ("k1", "k2")


def test_a_computed_timeout_is_taken_as_it_is():
    assert Settings({TIMEOUT_S.name: 1 / 3})[TIMEOUT_S] == 1 / 3


def test_a_row_of_nines_fits_in_the_store():
    assert Settings({MAX_STATS_ROWS.name: "9" * 5000})[MAX_STATS_ROWS] < 2**63


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WEB_SEARCH_TIMEOUT_S", "0"),
        ("WEB_SEARCH_TIMEOUT_S", "nan"),
        ("WEB_SEARCH_CACHE_TTL", "an hour"),
        ("WEB_SEARCH_STRATEGY", "fastest"),
        ("WEB_SEARCH_PROVIDERS", "a:0"),
        ("WEB_SEARCH_PROVIDERS", ","),
        ("WEB_SEARCH_READERS", "nobody"),
        ("HTTPS_PROXY", "ftp://me:secret@proxy.example"),
    ],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(SettingsError, match=name) as raised:
        AsyncClient(settings={name: value}, plugins=[])
    assert "secret" not in str(raised.value)


def test_a_key_that_would_break_a_header_is_refused_without_showing_it():
    with pytest.raises(SettingsError, match="ACME_API_KEY") as raised:
        Settings({"ACME_API_KEY": "secret\nHost: x"})[KEY]
    assert "secret" not in str(raised.value)


def test_weights():
    assert Settings({PROVIDERS.name: ["Serper : 2.5", "ddgs"]})[PROVIDERS] == {"serper": 2.5, "ddgs": 1}


def test_every_setting_is_optional():
    assert all(Settings()[setting] == setting.default for setting in CORE_SETTINGS if setting.name != "ALL_PROXY")
