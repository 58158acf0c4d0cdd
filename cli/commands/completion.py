"""Completion in the user's own shell."""

import click
from click.shell_completion import get_completion_class

from cli.command import command
from cli.host import Host


@command("completion", "completion bash", "completion zsh", "completion fish")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(host: Host, shell: str) -> None:
    """Print the script that completes commands and names in a shell.

    For bash or zsh, put this in the shell's start-up file: eval "$(casekeeper completion bash)".
    For fish: casekeeper completion fish | source
    """
    kind, root = get_completion_class(shell), click.get_current_context().find_root().command
    assert kind
    script = kind(root, {}, "casekeeper", "_CASEKEEPER_COMPLETE").source()
    if host.json:
        host.emit(script=script)
    else:
        print(script)
