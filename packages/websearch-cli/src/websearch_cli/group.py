"""What holds for every command: when to serve instead, and which exit code an error gets."""

import sys
from typing import Any

import click

from websearch_cli.main import INTERRUPTED
from websearch_cli.output import remark
from websearch_core import UsageError, WebsearchError

_OWN_FLAGS = {"-h", "--help", "--version", "--json"}


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        serving = not ctx.resilient_parsing and self._means_serve(args)
        return super().parse_args(ctx, ["serve", *args] if serving else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WebsearchError as error:
            remark(f"Error: {error}")
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except click.NoSuchOption as error:
            if ctx.invoked_subcommand in {"search", "research", "answer"}:
                raise click.UsageError(
                    f"{error.format_message()} If it is part of the query, put -- before the query.", error.ctx
                ) from None
            raise
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # As written, not by alphabet.

    def _means_serve(self, args: list[str]) -> bool:
        """MCP clients start a server with no arguments, or with flags alone."""
        if not args:
            return not (sys.stdin and sys.stdin.isatty())
        return args[0].startswith("-") and not {*_OWN_FLAGS, *self.commands} & set(args)
