"""Core's arguments as click options, and the options that any command takes."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from websearch_core.arguments import Argument
from websearch_core.settings import PROVIDERS

Command = TypeVar("Command", bound=Callable[..., Any])
_METAVARS = {"integer": "N", "string": "TEXT", "array": "TEXT"}


def option(argument: Argument[Any], *flags: str, **details: Any) -> Callable[[Command], Command]:
    """The option for `argument`. Its value goes to core as typed, and core checks it."""
    kind, choices = argument.shape["type"], argument.shape.get("enum", [])
    made: dict[str, Any] = {"help": argument.help}
    if kind == "boolean":
        made["is_flag"] = True
    elif kind == "array":
        made |= {"multiple": True, "metavar": "TEXT", "help": f"{argument.help} Can be repeated."}
    else:
        made["metavar"] = "|".join(choices) or _METAVARS[kind]
        made["shell_complete"] = lambda _ctx, _option, start: [word for word in choices if word.startswith(start)]
    return click.option(*flags, argument.name, **made | details)


def words(metavar: str) -> Callable[[Command], Command]:
    """The `query` argument, which needs no quotes."""
    return click.argument("query", metavar=metavar, nargs=-1, required=True, callback=_joined)


def _joined(_ctx: click.Context, _argument: click.Parameter, given: tuple[str, ...]) -> str:
    query = " ".join(given)
    if re.search("[\udc80-\udcff]", query):  # Bytes that Python could not decode. The rest would be another query.
        raise click.BadParameter("it is not in this system's encoding. Set the terminal and LANG to UTF-8.")
    return query


def as_typed(message: str) -> str:
    """Core's message, which is worded for a tool call, in the words of the running command's options."""
    ctx = click.get_current_context()
    for parameter in ctx.command.params:
        message = re.sub(rf"^{parameter.name}(?= must )", parameter.opts[-1], message)
    if any(ctx.params.get("providers", ())):
        message = re.sub(rf"{PROVIDERS.name}( \(argument\))?", "--provider", message)
    return re.sub(r'\breader="(\w+)"', r"--reader \1", message)


def anywhere(name: str) -> Any:
    """The value of an option that may stand before or after the command's name."""
    return click.get_current_context().meta.get(name)


def _remember(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[str(parameter.name)] = value


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember, help="Print the result as JSON."
)
env_file_option = click.option(
    "--env-file",
    type=click.Path(),
    expose_value=False,
    callback=_remember,
    help="Read settings from this file instead of your own .env.",
)
