"""The buttons under a post: only those that can be used."""

from collections.abc import Iterable, Sequence

from bot.cards.kit.card import Button, Row, Style, in_rows
from bot.cards.kit.control import Control
from bot.cards.posts import controls
from bot.engine import names
from bot.engine.roll import TITLES, RollKind
from bot.store.entries import GMS, Entry
from bot.store.outbox import Post
from bot.store.records import Ask, Campaign, Offer

# For each kind of offer, its buttons. The first control's own kind is the offer's.
_OFFERED: list[list[tuple[str, type[Control], Style]]] = [
    [("Next round", controls.NextRound, Style.MAIN)],
    [("End the fight", controls.EndFight, Style.OTHER)],
    [("Resume", controls.Resume, Style.MAIN)],
    [("Go on", controls.GoOn, Style.MAIN)],
    [("Step by rounds", controls.StepByRounds, Style.MAIN)],
    [("Let it run", controls.LetItRun, Style.OTHER)],
    [("Serve another", controls.ServeAnother, Style.OTHER)],
    [("Allow", controls.AllowRemedy, Style.MAIN), ("Refuse", controls.RefuseRemedy, Style.OTHER)],
]
_BY_KIND = {buttons[0][1].kind(): buttons for buttons in _OFFERED}
_MOST_VERDICTS = 2
_MOST_COURSES = 3


def under(post: Post, campaign: Campaign, *, is_shared: bool, in_full: bool) -> list[Row]:
    """`in_full` says that the message shows every sum."""
    told, id = [entry for entry in post.entries if not entry.undone], campaign.id
    asks = [(entry, entry.ask) for entry in told if entry.ask]
    verdicts = [(entry, ask) for entry, ask in asks if not ask.roll]
    rolls = [(entry, ask) for entry, ask in asks if ask.roll]
    if is_shared or len(rolls) > 2:
        rows = [shared([ask for _, ask in rolls], campaign, post.nonce, post.version)]
    else:
        rows = [answering(entry, ask, campaign) for entry, ask in rolls]
    rows += [verdict(e, ask, id, named=is_shared) for e, ask in verdicts[:_MOST_VERDICTS]]

    offers = [offer for entry in told for offer in entry.offers]
    others = offered(offers, id) + ([] if in_full else _looking_closer(told, id))
    for_gm = len(verdicts) > _MOST_VERDICTS or any(o.kind not in _BY_KIND for o in offers)
    if for_gm or any(entry.for_gm or (entry.audience == GMS and entry.track) for entry in told):
        character = 0 if is_shared else next((e.character for e in told if e.character), 0)
        others.append(Button("GM", controls.OpenGmPanel(id, character)))
    rows = [row for row in rows if row]
    if len(rows) == 1 and len(rows[0]) + len(others) <= 4:  # What fits across a phone.
        return [rows[0] + others]
    return [*rows, *in_rows(others)]


def offered(offers: Iterable[Offer], campaign: int) -> list[Button]:
    """Of several of a kind, the newest."""
    return [
        Button(label, control.from_numbers([campaign, 0, 0, token]), style)
        for kind, token in dict(offers).items()
        for label, control, style in _BY_KIND.get(kind, ())
    ]


def _spending(asks: Sequence[Ask]) -> str:
    usable = {"Ki": any(ask.ki for ask in asks), "Chakra": any(ask.chakra for ask in asks)}
    return " or ".join(name for name, can in usable.items() if can)


def shared(asks: Sequence[Ask], campaign: Campaign, nonce: int, version: int) -> list[Button]:
    if not asks:
        return []
    card = campaign.id, nonce, version
    buttons = [Button("Roll", controls.RollOnCard(*card), Style.MAIN)]
    if spending := _spending(asks):
        buttons.append(Button(spending, controls.SpendOnCard(*card)))
    if campaign.settings.typed_dice:
        buttons.append(Button("Real dice", controls.DiceOnCard(*card)))
    return buttons


def answering(entry: Entry, ask: Ask, campaign: Campaign, label: str = "") -> list[Button]:
    assert ask.roll
    on = campaign.id, entry.character, entry.track, ask.token
    label = label or (f"Roll {TITLES[ask.roll.kind]}" if ask.optional else "Roll")
    buttons = [Button(label, controls.Roll(*on), Style.MAIN)]
    if spending := _spending([ask]):
        buttons.append(Button(spending, controls.OfferSpending(*on)))
    if campaign.settings.typed_dice:
        buttons.append(Button("Real dice", controls.AskDice(*on)))
    return buttons


def verdict(entry: Entry, ask: Ask, campaign: int, *, named: bool) -> list[Button]:
    on, name = (campaign, entry.character, entry.track, ask.token), of(entry.name) if named else ""
    buttons = [
        Button(f"Dead{name}", controls.ConfirmDeath(*on), Style.GRAVE),
        Button(f"Spare{name}", controls.Spare(*on), Style.MAIN),
    ]
    if ask.chakra and entry.owner:
        buttons.append(Button(f"Chakra{name}", controls.SpendChakra(*on)))
    return buttons


def of(name: str) -> str:
    """The end of a label that must say whom it is for."""
    return f": {names.shorten(name, 24)}"


def _looking_closer(told: Sequence[Entry], campaign: int) -> list[Button]:
    times = [max(0, entry.roll.at if entry.roll else entry.at) for entry in told] or [0]
    runs: dict[tuple[int, int, str], list[Entry]] = {}
    for entry in told:
        roll = entry.rolled and entry.rolled.roll
        if roll and roll.kind is RollKind.POISON and not roll.plain and entry.character:
            runs.setdefault((entry.character, entry.track, roll.poison), []).append(entry)
    long = {key: run[0].name for key, run in runs.items() if len(run) > 1}
    one_character, one_each = (
        len({key[0] for key in long}) == 1,
        len(set(long.values())) == len(long),
    )
    courses = []
    for (character, track, poison), name in long.items():
        which = poison if one_character else name if one_each else f"{name}, {poison}"
        control = controls.ShowCourse(campaign, character, track, names.tag(poison))
        courses.append(Button("Course" + (of(which) if len(long) > 1 else ""), control))
    sums = Button("Sums", controls.ShowSums(campaign, 0, min(times), max(times)))
    return [*courses[:_MOST_COURSES], sums]
