"""--help with options grouped by topic, and examples."""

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
    """Its epilog holds examples, one a line."""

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
    command_class = TopicCommand
    format_epilog = TopicCommand.format_epilog

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def command(examples: str, name: str | None = None) -> Any:
    return click.command(name, cls=TopicCommand, epilog=examples)
