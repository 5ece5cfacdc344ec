"""The commands. Each hands its arguments to core's client and shows what comes back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import websearch_core
from websearch_cli import __version__
from websearch_cli.group import Commands
from websearch_cli.location import locate
from websearch_cli.options import Command, anywhere, as_typed, env_file_option, json_option, option, words
from websearch_cli.output import show, working, write
from websearch_cli.setup.clients import CLIENTS
from websearch_core import UsageError, WebsearchError
from websearch_core import arguments as args

if TYPE_CHECKING:
    from websearch_core import Client
    from websearch_core.models import Progress

_EXAMPLES = """\b
Examples:
  websearch search how do tides work
  websearch fetch https://peps.python.org/pep-0008/ -q "line length"
  websearch setup claude-code"""


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EXAMPLES)
@json_option
@env_file_option
@click.version_option(__version__, message="%(prog)s %(version)s")
def websearch() -> None:
    """Search the web, read pages and get cited answers. No API key is needed."""


def common(command: Command) -> Command:
    return json_option(env_file_option(command))


def search_filters(command: Command) -> Command:
    for add in (
        click.option("--provider", "providers", metavar="NAME", multiple=True, help="Ask only these. Can be repeated."),
        option(args.TOPIC, "--news", flag_value="news", metavar=None, help="Search the news."),
        option(args.EXCLUDE_DOMAINS, "--exclude-domain", metavar="DOMAIN"),
        option(args.INCLUDE_DOMAINS, "--include-domain", metavar="DOMAIN"),
        option(args.TIME_RANGE, "--time-range"),
        option(args.LANG, "-l", "--lang", metavar="CODE"),
    ):
        command = add(command)
    return command


@contextmanager
def client(first_step: str, providers: tuple[str, ...] = ()) -> Iterator[tuple[Client, Progress]]:
    try:
        with (
            working(first_step) as progress,
            websearch_core.Client(providers=providers, env_file=anywhere("env_file")) as web,
        ):
            yield web, progress
    except WebsearchError as error:
        error.args = (as_typed(str(error)),)
        raise


@websearch.command()
@words("QUERY")
@option(args.COUNT, "-n", "--count")
@search_filters
@common
def search(providers: tuple[str, ...], **given: Any) -> None:
    """Search the web.

    QUERY needs no quotes. Put -- before it if one of its words starts with a dash.
    """
    with client("Searching", providers) as (web, _):
        found = web.search(**given)
    show(found)


@websearch.command()
@click.argument("url", type=click.Path(readable=False))
@option(args.FOCUS, "-q", "--query")
@option(args.MAX_CHARS, "-m", "--max-chars")
@option(args.OFFSET, "--offset")
@option(args.LIVE, "--live")
@option(args.READER, "--reader")
@common
def fetch(url: str, **given: Any) -> None:
    """Read a page or a PDF as Markdown.

    URL is a web address, where a #fragment starts at that section, or the path of a saved file.
    """
    with client("Reading") as (web, _):
        page = web.fetch(locate(url), **given)
    show(page)


@websearch.command()
@words("QUESTION")
@option(args.SUB_QUERIES, "--sub-query")
@option(args.MAX_SOURCES, "-n", "--max-sources")
@option(args.RESEARCH_CHARS, "-m", "--max-chars")
@search_filters
@common
def research(providers: tuple[str, ...], **given: Any) -> None:
    """Search, read the best pages, and quote them."""
    with client("Searching", providers) as (web, progress):
        evidence = web.research(progress=progress, **given)
    show(evidence)


@websearch.command()
@words("QUESTION")
@option(args.DEPTH, "--depth")
@common
def answer(**given: Any) -> None:
    """Get a cited answer. Needs DEEPSEEK_API_KEY."""
    with client("Asking") as (web, progress):
        cited = web.answer(progress=progress, **given)
    show(cited)


@websearch.command()
@option(args.HOURS, "--hours")
@common
def stats(**given: Any) -> None:
    """Show how each provider and the cache have done."""
    with client("Counting") as (web, _):
        figures = web.stats(**given)
    show(figures)


@websearch.command()
@click.option("--live", is_flag=True, help="Make one real call to each provider. Paid ones bill it.")
@common
@click.pass_context
def doctor(ctx: click.Context, live: bool) -> None:
    """Check the settings, the cache and the providers."""
    with client("Checking") as (web, _):
        diagnosis = web.doctor(live=live)
    show(diagnosis)
    ctx.exit(0 if diagnosis.ok else 1)


@websearch.group()
@common
def cache() -> None:
    """Manage the cache."""


@cache.command()
@common
def clear() -> None:
    """Forget every cached search, page and answer."""
    with client("Clearing") as (web, _):
        count = web.clear_cache()
    write(json.dumps({"cleared": count}) if anywhere("json") else f"Cleared {count} cached result{'s' * (count != 1)}.")


@websearch.command()
@click.argument("client_name", metavar="CLIENT", type=click.Choice(list(CLIENTS), case_sensitive=False))
@click.option("--print", "print_only", is_flag=True, help="Show the entry and change nothing.")
@click.option("--name", default="websearch", metavar="NAME", help="The server's name in the client. Default websearch.")
@env_file_option
def setup(client_name: str, print_only: bool, name: str) -> None:
    """Connect an MCP client to this installation.

    \b
    CLIENT is claude-code, claude-desktop, codex, cursor, vscode or gemini-cli.
    For cherry-studio, hermes and dsh, the entry is printed for you to paste.

    Keys, proxies and other settings in your environment are saved in
    websearch's own settings file, never in the client's.
    """
    if not re.fullmatch(r"[A-Za-z][\w-]{0,31}", name, re.ASCII):
        raise UsageError("--name must start with a letter and have up to 32 letters, digits, - and _.")
    require_server()
    from websearch_cli.setup.run import set_up

    set_up(CLIENTS[client_name], name, anywhere("env_file"), print_only=print_only)


@websearch.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("server_args", nargs=-1, type=click.UNPROCESSED)
def serve(server_args: tuple[str, ...]) -> None:
    """Run the MCP server."""
    require_server()
    from websearch_mcp.main import main

    env_file = anywhere("env_file")
    main([*(("--env-file", env_file) if env_file else ()), *server_args])


@websearch.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    bash, in ~/.bashrc:     eval "$(websearch completion bash)"
    zsh, in ~/.zshrc:       eval "$(websearch completion zsh)"
    fish, in config.fish:   websearch completion fish | source
    """
    from click.shell_completion import shell_complete

    shell_complete(websearch, {}, "websearch", "_WEBSEARCH_COMPLETE", f"{shell}_source")


def require_server() -> None:
    from importlib.util import find_spec

    if find_spec("websearch_mcp") is None:
        raise WebsearchError(
            "The MCP server is not installed. In a clone of websearch, run `pip install packages/websearch-mcp`."
        )
