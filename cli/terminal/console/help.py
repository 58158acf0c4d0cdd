"""The console's `help`: what a night needs, on one screen."""

from rich.text import Text

from cli.host import Host

A_NIGHT = {
    "night open Ann Ben Cy --chip 0.10": "Start the night",
    "buy-in Ann Ben": "Sell chips; --all for all, --cash if paid",
    "play": "Deal a game, or keep score of real cards",
    "status": "See everyone's chips",
    "undo": "Take back the last entry",
    "cash-out Cy 135": "Someone leaves with 135 chips",
    "night close": "Count the chips, and see who pays whom",
    "pay Ben Ann 12.50": "Record a payment",
}


def show_help(host: Host) -> None:
    width = max(map(len, A_NIGHT))
    host.say("A night needs only these:", style="bold")
    host.draw(*(Text.assemble((f"  {c:{width}}  ", "cyan"), does) for c, does in A_NIGHT.items()))
    shown = {example.split()[0] for example in A_NIGHT}
    host.say("", f"Also: {', '.join(name for name in host.commands if name not in shown)}.", "")
    host.say("`help lend` explains one, `help all` says what each does, and `quit` leaves.")
