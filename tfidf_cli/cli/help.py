"""The help texts: -h has the options that most people need, and --help has all of them by topic."""

from collections.abc import Iterable, Mapping
from typing import Any

import click

MAIN = "Main options"
_TOPICS = (MAIN, "Output", "Reading", "Words and phrases", "Scoring", "Running")


class TopicOption(click.Option):
    def __init__(self, *arguments: Any, topic: str, **details: Any) -> None:
        super().__init__(*arguments, **details)
        self.topic = topic

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        names = ", ".join(self.opts) + ("" if self.is_flag else f" {self.metavar}")
        return names, f"{self.help}{' [required]' * self.required}"


class TopicCommand(click.Command):
    """Its epilog holds examples, one a line. `common` names the options of -h, if not the main ones."""

    def __init__(self, *arguments: Any, common: str = "", **details: Any) -> None:
        super().__init__(*arguments, **details)
        self._common = common.split()
        self._short_help_option = click.Option(
            ["-h"],
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=self._show_short_help,
            help="Show only the commonest options.",
        )

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), self._short_help_option]

    def _show_short_help(self, ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
        if not is_asked or ctx.resilient_parsing:
            return
        formatter = ctx.make_formatter()
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_summary(self))
        options = {param.opts[-1]: param for param in self.params if isinstance(param, TopicOption)}
        common = self._common or [name for name, option in options.items() if option.topic == MAIN]
        if common:
            with formatter.section("Common options"):
                formatter.write_dl([options[name].get_help_record(ctx) for name in common])
        self.format_epilog(ctx, formatter)
        formatter.write_paragraph()
        formatter.write_text(f"'{ctx.command_path} --help' has every option.")
        click.echo(formatter.getvalue(), nl=False)
        ctx.exit()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        for topic in _TOPICS:
            members = [param for param in options if getattr(param, "topic", _TOPICS[-1]) == topic]
            if rows := [record for param in members if (record := param.get_help_record(ctx))]:
                with formatter.section(topic):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line.strip()}\n" for line in self.epilog.strip().splitlines()))


class TopicGroup(click.Group):
    """`tasks` has the names of its commands under the headings that the help gives them."""

    command_class = TopicCommand
    format_epilog = TopicCommand.format_epilog

    def __init__(
        self, *arguments: Any, tasks: Mapping[str, Iterable[str]] | None = None, **details: Any
    ) -> None:
        super().__init__(*arguments, **details)
        self._tasks = tasks

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for task, names in (self._tasks or {"Commands": self.commands}).items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), _summary(self.commands[name])) for name in names])


def _summary(command: click.Command) -> str:
    return " ".join((command.help or "").partition("\n\n")[0].split())


def command(examples: str, name: str | None = None, common: str = "") -> Any:
    return click.command(name, cls=TopicCommand, epilog=examples, common=common)
