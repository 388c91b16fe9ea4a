"""The buttons under a tick."""

from collections.abc import Sequence

from bot.cards.kit.card import Button, Press, Style
from bot.engine.events import Became, Gone
from bot.engine.names import shorten
from bot.store.entries import Entry
from bot.store.records import Verb

_FOR_THE_TABLE = {
    Verb.NEXT_ROUND: "Next round",
    Verb.GO_ON: "Go on",
    Verb.STEP: "Step by rounds",
    Verb.RUN: "Let it run",
    Verb.SERVE: "Serve another",
}
_FOR_A_CHARACTER = {
    Verb.PICKER: "Pick penalty",
    Verb.ASK_DAMAGE: "Deal damage or Red",
    Verb.ASK_KNOCKOUT: "Call for Knockout",
    Verb.CALL_KNOCKOUT: "Knockout at 0 hitpoints",
    Verb.SOFTEN: "Only stunned",
    Verb.WAKE: "Wake",
    Verb.FALL: "Unconscious",
    Verb.START_DYING: "Dying",
    Verb.RAISE_LEVEL: "Raise level",
    Verb.ADD_ROLL: "Add a resist",
    Verb.SYMPTOMS: "Tell symptoms",
    Verb.REVEAL: "Reveal",
}
_OUTDATED_BY = {
    Became: (Verb.SOFTEN, Verb.WAKE, Verb.ASK_KNOCKOUT, Verb.CALL_KNOCKOUT),
    Gone: (Verb.PICKER, Verb.ASK_KNOCKOUT),
}
_ROWS = _ACROSS = 5


def under(entries: Sequence[Entry], campaign: int) -> list[list[Button]]:
    """As many as fit, the rolls first. All that is left out has a command too."""
    asks = [entry for entry in entries if entry.ask]
    unit: dict[Verb, Button] = {}
    personal: dict[tuple[int, int, Verb], tuple[Entry, int]] = {}  # Only the newest of each.
    for entry in entries:
        for event in entry.events:
            for outdated in _OUTDATED_BY.get(type(event), ()):
                personal.pop((entry.character, entry.track, outdated), None)
        for verb, number in entry.offers:
            if verb in _FOR_THE_TABLE:
                press = Press(verb, campaign, number=number)
                unit[verb] = Button(
                    _FOR_THE_TABLE[verb], press, Style.OTHER if verb is Verb.SERVE else Style.MAIN
                )
            else:
                personal[entry.character, entry.track, verb] = entry, number

    crowd = len({entry.character for entry in entries if entry.character}) > 1
    offers = [
        _button(_FOR_A_CHARACTER[verb], verb, entry, campaign, number, named=crowd)
        for (_, _, verb), (entry, number) in personal.items()
    ]
    if len(asks) <= 3:
        rows = [
            _answers(entry, campaign, named=len(asks) > 1 or (crowd and _is_verdict(entry)))
            for entry in asks
        ]
    else:
        main = [b for e in asks for b in _answers(e, campaign, named=True, plain=True)]
        rows = _in_rows(main)[: _ROWS - bool(unit)]
    return (rows + _in_rows([*unit.values(), *offers]))[:_ROWS]


def _is_verdict(entry: Entry) -> bool:
    return bool(entry.ask and not entry.ask.roll)


def _answers(entry: Entry, campaign: int, *, named: bool, plain: bool = False) -> list[Button]:
    assert entry.ask
    if entry.ask.roll:
        main = [("Roll", Verb.ROLL, Style.MAIN)]
        extra = [("1 Ki (+10)", Verb.ROLL_1_KI), ("2 Ki (+20)", Verb.ROLL_2_KI)]
    else:
        main = [("Dead", Verb.DEAD, Style.GRAVE), ("Spare", Verb.SPARE, Style.MAIN)]
        extra = []
    extra = [] if plain or entry.track else [*extra, ("Chakra", Verb.CHAKRA)]
    token = entry.ask.token
    return [
        *(
            _button(label, verb, entry, campaign, token, style, named)
            for label, verb, style in main
        ),
        *(_button(label, verb, entry, campaign, token) for label, verb in extra),
    ]


def _button(
    label: str,
    verb: Verb,
    entry: Entry,
    campaign: int,
    number: int,
    style: Style = Style.OTHER,
    named: bool = False,
) -> Button:
    if named:
        label += f": {shorten(entry.name, 24)}"
    return Button(label, Press(verb, campaign, entry.character, entry.track, number), style)


def _in_rows(buttons: list[Button]) -> list[list[Button]]:
    return [buttons[start : start + _ACROSS] for start in range(0, len(buttons), _ACROSS)]
