"""Completion in the user's own shell."""

import click
from click.shell_completion import get_completion_class

from cli.commands.base import command
from cli.host import Host

# Click's own script puts a name such as Sam (host) on the line unquoted.
BASH = r"""_casekeeper_completion() {
    local IFS=$'\n' kind value
    COMPREPLY=()
    while IFS=, read -r kind value; do
        if [[ $kind != plain ]]; then
            compopt -o default
        else
            [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* ]] || printf -v value %q "$value"
            COMPREPLY+=("$value")
        fi
    done < <(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD=$COMP_CWORD \
        _CASEKEEPER_COMPLETE=bash_complete "$1" 2>/dev/null | grep .)
}
complete -F _casekeeper_completion casekeeper"""

# A Mac's zsh starts with its completion system off.
ZSH_START = "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }"


@command("completion", "completion bash", "completion zsh", "completion fish")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(host: Host, shell: str) -> None:
    """Print the script that completes commands and names in a shell.

    For bash or zsh, put this in the shell's start-up file: eval "$(casekeeper completion bash)".
    For fish: casekeeper completion fish | source
    """
    kind, root = get_completion_class(shell), click.get_current_context().find_root().command
    assert kind
    script = (
        BASH if shell == "bash" else kind(root, {}, "casekeeper", "_CASEKEEPER_COMPLETE").source()
    )
    if shell == "zsh":
        # zsh finds a file of completions by its first line.
        script = script.replace("\n", f"\n{ZSH_START}\n", 1)
    host.emit(script=script)
    host.say_unwrapped(script)
