"""The buttons under a tick."""

from collections.abc import Sequence

from bot.cards.kit.card import Button, Style
from bot.cards.kit.control import Control
from bot.cards.posts import controls
from bot.engine.events import Became, Gone
from bot.engine.names import shorten
from bot.store.entries import Entry

_FOR_THE_TABLE: dict[type[Control], str] = {
    controls.NextRound: "Next round",
    controls.GoOn: "Go on",
    controls.StepByRounds: "Step by rounds",
    controls.LetItRun: "Let it run",
    controls.ServeAnother: "Serve another",
}
_FOR_A_CHARACTER: dict[type[Control], str] = {
    controls.OpenPicker: "Pick penalty",
    controls.AskDamage: "Deal damage or Red",
    controls.AskKnockout: "Call for Knockout",
    controls.CallKnockout: "Knockout at 0 hitpoints",
    controls.Soften: "Only stunned",
    controls.Wake: "Wake",
    controls.Fall: "Unconscious",
    controls.StartDying: "Dying",
    controls.RaiseLevel: "Raise level",
    controls.AddRoll: "Add a resist",
    controls.AskSymptoms: "Tell symptoms",
    controls.Reveal: "Reveal",
}
_BY_KIND = {control.kind(): control for control in _FOR_THE_TABLE | _FOR_A_CHARACTER}
_OUTDATED_BY = {
    Became: (controls.Soften, controls.Wake, controls.AskKnockout, controls.CallKnockout),
    Gone: (controls.OpenPicker, controls.AskKnockout),
}
_ROWS = _ACROSS = 5


def under(entries: Sequence[Entry], campaign: int) -> list[list[Button]]:
    """As many as fit, the rolls first. All that is left out has a command too."""
    asks = [entry for entry in entries if entry.ask]
    shared: dict[type[Control], Button] = {}
    personal: dict[
        tuple[int, int, type[Control]], tuple[Entry, int]
    ] = {}  # Only the newest of each.
    for entry in entries:
        for event in entry.events:
            for outdated in _OUTDATED_BY.get(type(event), ()):
                personal.pop((entry.character, entry.track, outdated), None)
        for kind, number in entry.offers:
            control = _BY_KIND[kind]
            if control in _FOR_THE_TABLE:
                for_all = control.from_numbers([campaign, 0, 0, number])
                shared[control] = Button(
                    _FOR_THE_TABLE[control],
                    for_all,
                    Style.OTHER if control is controls.ServeAnother else Style.MAIN,
                )
            else:
                personal[entry.character, entry.track, control] = entry, number

    crowd = len({entry.character for entry in entries if entry.character}) > 1
    offers = [
        _button(_FOR_A_CHARACTER[control], control, entry, campaign, number, named=crowd)
        for (_, _, control), (entry, number) in personal.items()
    ]
    if len(asks) <= 3:
        rows = [
            _answers(entry, campaign, named=len(asks) > 1 or (crowd and _is_verdict(entry)))
            for entry in asks
        ]
    else:
        main = [b for e in asks for b in _answers(e, campaign, named=True, plain=True)]
        rows = _in_rows(main)[: _ROWS - bool(shared)]
    return (rows + _in_rows([*shared.values(), *offers]))[:_ROWS]


def _is_verdict(entry: Entry) -> bool:
    return bool(entry.ask and not entry.ask.roll)


def _answers(entry: Entry, campaign: int, *, named: bool, plain: bool = False) -> list[Button]:
    assert entry.ask
    main: list[tuple[str, type[Control], Style]]
    extra: list[tuple[str, type[Control]]]
    if entry.ask.roll:
        main = [("Roll", controls.Roll, Style.MAIN)]
        extra = [("1 Ki (+10)", controls.RollWithOneKi), ("2 Ki (+20)", controls.RollWithTwoKi)]
    else:
        main = [("Dead", controls.ConfirmDeath, Style.GRAVE), ("Spare", controls.Spare, Style.MAIN)]
        extra = []
    extra = [] if plain or entry.track else [*extra, ("Chakra", controls.SpendChakra)]
    token = entry.ask.token
    return [
        *(
            _button(label, control, entry, campaign, token, style, named)
            for label, control, style in main
        ),
        *(_button(label, control, entry, campaign, token) for label, control in extra),
    ]


def _button(
    label: str,
    control: type[Control],
    entry: Entry,
    campaign: int,
    number: int,
    style: Style = Style.OTHER,
    named: bool = False,
) -> Button:
    if named:
        label += f": {shorten(entry.name, 24)}"
    return Button(
        label, control.from_numbers([campaign, entry.character, entry.track, number]), style
    )


def _in_rows(buttons: list[Button]) -> list[list[Button]]:
    return [buttons[start : start + _ACROSS] for start in range(0, len(buttons), _ACROSS)]
