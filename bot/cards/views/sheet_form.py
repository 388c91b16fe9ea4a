"""A whole sheet in one form, as lines like `Fortitude: 9`."""

import re
from collections.abc import Mapping

from bot.cards.kit.control import Control
from bot.cards.kit.form import Field, Form
from bot.engine import names
from bot.engine.basics import Refusal
from bot.engine.sheet import Resist, Sheet, Stat, Vital
from bot.game.actions.sheets import Edit
from bot.game.core.track_ref import TrackRef

Number = Stat | Resist | Vital

_BOXES: dict[str, tuple[str, tuple[Number, ...]]] = {
    "Stats": ("From 1 to 20", tuple(Stat)),
    "Resists": ("The final numbers. A blank one goes by its stat", tuple(Resist)),
    "Vitals": ("Hitpoints when unhurt. A blank one goes by its stat", tuple(Vital)),
}
_BY_LABEL: dict[str, Number] = {
    names.key(each.label): each for _, numbers in _BOXES.values() for each in numbers
} | {
    "knockout/death": Resist.KNOCKOUT,
    "hp": Vital.HITPOINTS,
}
_PAIR = re.compile(
    r"([^\W\d][^\d:=,;\n]*?)[ \t]*(?:[:=][ \t]*([+-]?[0-9]{1,9})?|([+-]?[0-9]{1,9}))%?"
)


class SaveSheet(Control, frozen=True):
    pattern = "save-sheet:{campaign}:{character}:0:0"
    character: int


def _typed(sheet: Sheet, number: Number) -> int | None:
    """None for one that has never been typed."""
    if isinstance(number, Stat):
        return sheet.stats.get(number)
    if isinstance(number, Resist):
        return sheet.resist(number) if number in sheet.typed else None
    return sheet.vital(number) if sheet.is_typed(number) else None


def form(ref: TrackRef) -> Form:
    def line(number: Number) -> str:
        value = _typed(ref.character.sheet, number)
        return f"{number.label}: {'' if value is None else value}"

    fields = [
        Field(title.lower(), title, hint, "\n".join(map(line, numbers)), long=True, longest=400)
        for title, (hint, numbers) in _BOXES.items()
    ]
    return Form(f"Sheet: {ref.character.name}", SaveSheet(ref.unit.campaign.id, ref.id), fields)


def read(sheet: Sheet, values: Mapping[str, str]) -> Edit:
    """Only the numbers that differ from what the form showed."""
    text = "\n".join(values.values()).translate(names.DASHES)
    if left := _PAIR.sub("", text).strip(" \t\r\n,;."):
        raise Refusal(f"I cannot read “{names.shorten(left, 60)}”. Write each like Fortitude: 9.")
    given: dict[Number, int] = {}
    for label, after_colon, bare in _PAIR.findall(text):
        number = _BY_LABEL.get(names.key(label).removeprefix("resist"))
        if number is None:
            raise names.unknown(
                "stat, resist or vital", label, [n.label for n in set(_BY_LABEL.values())]
            )
        if (value := after_colon or bare) and int(value) != _typed(sheet, number):
            given[number] = int(value)
    return Edit(
        stats={n: value for n, value in given.items() if isinstance(n, Stat)},
        resists={n: value for n, value in given.items() if isinstance(n, Resist)},
        vitals={n: value for n, value in given.items() if isinstance(n, Vital)},
    )
