"""What the terminal shows of a table: its view, and what may be typed."""

from cli.session.view import TableView
from cli.terminal.screens.cards import sentence
from cli.terminal.screens.table import Screen
from cli.terminal.table.choices import choices
from cli.terminal.table.local import LocalTable
from games.core.cards import UNKNOWN
from games.core.deal import NOBODY


def screen_of(local: LocalTable, after: int | None = None) -> Screen:
    """The table now or, while a move is being shown card by card, `after` so many events."""
    look, session = local.look, local.session
    # With no cards to hide, the screen is that of whoever is to move.
    seat = local.viewer if len(local.typists) != 1 else local.typists[0]
    view = session.view(seat, after)
    hand = f"hand {look.hand}" if look.hand else f"table {look.table}"
    kind = "practice" if local.practice else "real cards" if look.real else "dealt"
    opening = look.view().opening
    if look.real and not look.game.has_cards:
        kind = "real chips" if opening.real_chips else "the book's chips"
    screen = Screen(view, f"{view.title} · {hand} · {kind}")
    if seat != NOBODY and (view.live or after is not None) and set(view.cards) - {UNKNOWN}:
        owner = "Your" if len(session.people) == 1 else f"{session.names[seat]}'s"
        screen.owner = f"{owner} hand"
    if after is None:
        screen.news = look.news() if look.real or not look.live else []
        if local.phones is not None and look.taken_back:
            # Someone may have objected from a phone.
            screen.news = [f"Taken back: {look.taken_back}"]
            view.story += screen.news
        screen.choices = _with_extras(local, view)
    if gestures := " ".join(f"{s.name} {s.gesture}." for s in view.seats if s.gesture):
        screen.message = [sentence(gestures, "bold magenta")]
    elif view.signal:
        screen.message = [sentence("Watch here for gestures.", "bold magenta")]
    if view.signal:
        view.facts = (f"Your team's signal: {view.signal}",)
    return screen


def _with_extras(local: LocalTable, view: TableView) -> list[str]:
    draft, kind = view.draft, local.look.game.draft
    if not (draft and kind and draft.begun):
        return [*choices(local), *["draft"] * bool(draft), *["signal"] * bool(view.signal)]
    ready = "mend what is marked" if draft.laid else "lay a card from the hand"
    commit = "commit" if draft.laid and not draft.problems else f"to commit, {ready}"
    return [*kind.examples, "undo", "reset", "cancel", commit]
