"""A mistake in a form must not cost all that was typed, so any refused form reopens as it was."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import field

from bot.cards.kit import control, form
from bot.cards.kit.card import Button, Card, Style, error
from bot.cards.kit.control import Control
from bot.cards.kit.form import Form, ReopenForm
from bot.engine.basics import Record, Refusal
from bot.game.core.drafts import Drafts
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.origin import Interaction, payload

Builder = TypeVar("Builder", bound=Callable[[UnitOfWork, Any], Form])

_BUILDERS: dict[str, tuple[type[Control], Callable[[UnitOfWork, Any], Form]]] = {}


class FormId(Record, frozen=True):
    """A form's control, as a draft stores it: its kind, and the four numbers of its id."""

    kind: str = field(name="verb")
    campaign: int
    second: int = field(default=0, name="character")
    third: int = field(default=0, name="track")
    fourth: int = field(default=0, name="number")

    @property
    def numbers(self) -> list[int]:
        return [self.campaign, self.second, self.third, self.fourth]


UNSAVED = Drafts("reopen-form", tuple[FormId, dict[str, str]])


def builds(kind: type[Control]) -> Callable[[Builder], Builder]:
    """Marks the function that checks who asks, and makes the form which that control saves."""

    def register(builder: Builder) -> Builder:
        _BUILDERS[kind.kind()] = kind, builder
        return builder

    return register


def typed(interaction: Interaction) -> dict[str, str]:
    """What was put into a form, by field."""
    return dict(form.submitted(payload(interaction).get("components", [])))


def keep(unit: UnitOfWork, interaction: Interaction) -> int:
    """Store the form just submitted. Returns the token under which it reopens."""
    parts = control.split(payload(interaction)["custom_id"])
    assert parts
    id = FormId(parts[0], *parts[1])
    _build(unit, id)  # There is no use in keeping one that would not open again.
    return UNSAVED.put(unit, (id, typed(interaction)))


def mistake(unit: UnitOfWork, interaction: Interaction, refusal: Refusal) -> Card:
    card = error(str(refusal))
    card.rows = [
        [Button("Fix it", ReopenForm(unit.campaign.id, keep(unit, interaction)), Style.MAIN)]
    ]
    return card


def reopened(unit: UnitOfWork, token: int) -> Form:
    id, values = UNSAVED.read(unit, token)
    rebuilt = _build(unit, id)
    for box in rebuilt.fields:
        box.value = values.get(box.name, "")[: box.longest]
    return rebuilt


def _build(unit: UnitOfWork, id: FormId) -> Form:
    if id.kind not in _BUILDERS:
        raise Refusal(STALE)
    kind, builder = _BUILDERS[id.kind]
    return builder(unit, kind.from_numbers(id.numbers))
