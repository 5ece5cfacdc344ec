"""Core's arguments as click options, and the options that any command takes."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from websearch_core.arguments import Argument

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
    return click.argument(
        "query", metavar=metavar, nargs=-1, required=True, callback=lambda _ctx, _argument, given: " ".join(given)
    )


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
