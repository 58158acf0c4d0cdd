"""What every command has: --book and --json on either side of it, and examples in its help."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import TYPE_CHECKING, Any, cast

import click

from cli.commands.names import with_names_joined
from cli.host import Host
from games.catalogue import GAMES
from games.core.errors import Refusal
from games.core.names import name_key

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
show_all = click.option("--all", "show_all", is_flag=True, help="Show every row, not the last 50.")
NUMBER = click.IntRange(1, 10**9 - 1)
NUMBER.name = "number"


def _tell_host(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value == "" and option.name == "place":
        raise click.BadParameter("It needs a path or a postgresql:// URL.")
    if value:
        setattr(context.ensure_object(Host), str(option.name), value)


def common_options() -> list[click.Parameter]:
    shared: dict[str, Any] = {"expose_value": False, "is_eager": True, "callback": _tell_host}
    place = "The book: a file or a postgresql:// URL. Also CASEKEEPER_BOOK."
    files = click.Path().shell_complete
    return [
        click.Option(
            ["--book", "place"], metavar="PLACE", help=place, shell_complete=files, **shared
        ),
        click.Option(["--json"], is_flag=True, help="Print one JSON object.", **shared),
    ]


# For commands that record.
once = click.option(
    "--once",
    metavar="ID",
    expose_value=False,
    callback=_tell_host,
    help="An id for this command. A repeat with the same id changes nothing.",
)


def stacked(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, in the order that --help lists them."""
    return lambda function: reduce(lambda below, add: add(below), reversed(decorators), function)


class Choices(click.types.StringParamType):
    """Any text, but completed from a list."""

    def __init__(self, choices: Callable[[Host], Iterable[str]]) -> None:
        self.choices = choices

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        try:
            choices = list(self.choices(ctx.ensure_object(Host)))
        except Refusal:
            return []
        return [CompletionItem(c) for c in choices if name_key(c).startswith(name_key(incomplete))]


_PEOPLE = Choices(lambda host: (p.name for p in host.book().players() if not p.retired))
_PARTIES = Choices(lambda host: ("box", *_PEOPLE.choices(host)))
_BEARERS = Choices(lambda host: ("hold", "share", *_PEOPLE.choices(host)))
_NAMING = _PEOPLE, _PARTIES, _BEARERS
# A parameter is completed by what it is called, so that no command has to ask for it.
_COMPLETED = {
    **dict.fromkeys(["name", "names", "player", "giver", "taker", "into", "among"], _PEOPLE),
    **dict.fromkeys(["award", "move", "dealer", "bots", "viewer", "revoke"], _PEOPLE),
    **dict.fromkeys(["payer", "payee", "via"], _PARTIES),
    "difference": _BEARERS,
    "game": Choices(lambda _: GAMES),
}


class Command(click.Command):
    def __init__(self, *args: Any, examples: tuple[str, ...] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        for parameter in self.params:
            if parameter.type is click.STRING:
                parameter.type = _COMPLETED.get(str(parameter.name), click.STRING)
        self.params += common_options()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names = [str(parameter.name) for parameter in self.params]
        takes_names = "newcomers" in names or any(_COMPLETED.get(n) in _NAMING for n in names)
        if "new_name" in names and not ctx.resilient_parsing:
            # `rename Mary Jo` makes Mary into Jo, even if there is a Mary Jo as well.
            _, surplus, _ = self.make_parser(ctx).parse_args(list(args))
            takes_names = bool(surplus)
        if takes_names and not ctx.resilient_parsing:
            args = with_names_joined(ctx.ensure_object(Host), args)
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                for example in self.examples:
                    formatter.write(f"  casekeeper {example}".rstrip() + "\n")


def command(
    name: str, *examples: str, group: click.Group | None = None
) -> Callable[[Callable[..., None]], Command]:
    """Define a command. Its function takes the host first."""
    define = (group or click).command(name, cls=Command, examples=examples)
    return lambda function: cast(Command, define(click.pass_obj(function)))


class Group(Command, click.Group):
    def subcommand(self, name: str, *examples: str) -> Callable[[Callable[..., None]], Command]:
        return command(name, *examples, group=self)
