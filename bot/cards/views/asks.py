"""The private choices behind an ask's buttons: which roll, Ki or Chakra, and real dice."""

from bot.cards.kit.card import Button, Card, Row, Style, in_rows
from bot.cards.kit.form import Field, Form
from bot.cards.kit.text import bold, fitted
from bot.cards.posts import buttons, controls, wording
from bot.engine.basics import signed
from bot.engine.roll import modifier_term
from bot.engine.sheet import Vital
from bot.game.actions.choosing import Waiting
from bot.store.entries import Entry

_MOST_IN_FULL = 4
_MOST = 20


def _needs(waiting: Waiting) -> str:
    roll = waiting.ask.roll
    assert roll
    return (
        f"{bold(waiting.ref.character.name)} needs **{wording.needed(roll)}** {wording.aim(roll)}"
    )


def _on(waiting: Waiting) -> tuple[int, int, int, int]:
    ref = waiting.ref
    return ref.unit.campaign.id, ref.id, ref.secret, waiting.ask.token


def choice(every: list[Waiting], card: controls.OnCard) -> Card:
    shown = every[:_MOST]
    several_each = len({each.ref.id for each in shown}) < len(shown)
    rows: list[Row] = []
    for number, (ref, ask) in enumerate(shown, 1):
        label = "Roll" + (f" {number}" if several_each else "") + buttons.of(ref.character.name)
        rows.append(
            buttons.answering(
                Entry(0, character=ref.id, track=ref.secret), ask, ref.unit.campaign, label
            )
        )
    if len(rows) > _MOST_IN_FULL:
        rows = in_rows([row[0] for row in rows if isinstance(row, list)])
    if len(every) > 1:
        rows.append(
            [Button("Roll all", controls.RollAllOnCard(card.campaign, card.nonce, card.version))]
        )
    said = [
        (f"({number}) " if several_each else "") + _needs(each)
        for number, each in enumerate(shown, 1)
    ]
    return Card(rows=rows, content=fitted(said, 2000, "… and {} more"))


def spending(waiting: Waiting) -> Card:
    sheet, ask = waiting.ref.character.sheet, waiting.ask
    kinds = (controls.RollWithOneKi, controls.RollWithTwoKi)[: ask.ki]
    row = [
        Button(
            f"Roll with {points} Ki ({signed(modifier_term('Ki', points)[1])})",
            kind(*_on(waiting)),
            Style.MAIN,
        )
        for points, kind in enumerate(kinds, 1)
    ]
    row += [Button("Chakra", controls.SpendChakra(*_on(waiting)))] if ask.chakra else []
    has = f"{sheet.vital(Vital.KI)} Ki and {sheet.vital(Vital.CHAKRA)} Chakra are left"
    return Card(
        rows=[row], content=f"{_needs(waiting)}\n-# {has}. A point of Chakra passes outright."
    )


def dice_form(waiting: Waiting) -> Form:
    roll = waiting.ask.roll
    assert roll
    hint = f"00 to 99. You need {wording.needed(roll)} or under."
    fields = [Field("roll", "What do the dice show?", hint, required=True)]
    if waiting.ask.ki:
        fields.append(
            Field("ki", "Ki declared before the roll", f"Up to {waiting.ask.ki}, each +10")
        )
    return Form(
        f"Real dice: {waiting.ref.character.name}", controls.SaveDice(*_on(waiting)), fields
    )
