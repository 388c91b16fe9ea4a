"""The GM's private picker for a penalty tier, and the forms that a tick's buttons open."""

from bot.cards.kit.card import Button, Card, Menu, Panel, Row, Style
from bot.cards.kit.control import Control, OnTrack
from bot.cards.kit.form import Field, Form
from bot.cards.kit.text import aside, bold, escape
from bot.cards.posts import controls, wording
from bot.engine import tiers
from bot.engine.basics import plural
from bot.engine.body import OpenTier
from bot.engine.levels import Tier
from bot.engine.names import LONGEST_NAME
from bot.game.core import limits
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork

_LOWER = (Tier.EXTREME, Tier.MAJOR, Tier.SMALL)
_HARM = [
    Field("damage", "Hitpoint damage", "A number, or dice like 1d6+2. It stays until healed"),
    Field("red", "Red damage", "Each point is −10 to every resist"),
]


class Pick(controls.OnTier, frozen=True):
    pattern = "pick:{campaign}:{character}:{track}:{failure}"


class PickLower(controls.OnTier, frozen=True):
    pattern = "pick-lower:{campaign}:{character}:{track}:{failure}"


class PickForMe(controls.OnTier, frozen=True):
    pattern = "pick-for-me:{campaign}:{character}:{track}:{failure}"


class PickNothing(controls.OnTier, frozen=True):
    pattern = "pick-nothing:{campaign}:{character}:{track}:{failure}"


class WritePenalty(controls.OnTier, frozen=True):
    pattern = "write-penalty:{campaign}:{character}:{track}:{failure}"


class SavePenalty(controls.OnTier, frozen=True):
    pattern = "save-penalty:{campaign}:{character}:{track}:{failure}"


class SaveDamage(controls.OnTier, frozen=True):
    pattern = "save-damage:{campaign}:{character}:{track}:{failure}"


class SaveSymptoms(OnTrack, frozen=True):
    pattern = "save-symptoms:{campaign}:{character}:{track}:0"


class ChangeTier(controls.OnTier, frozen=True):
    pattern = "change-tier:{campaign}:{character}:{track}:{failure}"


class LiftFromTier(controls.OnTier, frozen=True):
    pattern = "lift-from-tier:{campaign}:{character}:{track}:{failure}"


class PickForAll(Control, frozen=True):
    pattern = "pick-for-all:{campaign}:{character}:0:0"
    character: int


class NothingForAll(Control, frozen=True):
    pattern = "nothing-for-all:{campaign}:{character}:0:0"
    character: int


class SaveCover(OnTrack, frozen=True):
    pattern = "save-cover:{campaign}:{character}:{track}:0"


def settling(unit: UnitOfWork, character: int, refs: list[TrackRef]) -> list[Button]:
    """For all the open tiers of one character, or with 0 of everyone."""
    count = sum(len(ref.body.unchosen(unit.now)) for ref in refs)
    if count < 2:
        return []
    return [
        Button(f"Pick for me: all {count}", PickForAll(unit.campaign.id, character), Style.MAIN),
        Button(f"No penalty: all {count}", NothingForAll(unit.campaign.id, character)),
    ]


def _on(control: type[controls.OnTier], ref: TrackRef, failure: int) -> Control:
    return control(ref.unit.campaign.id, ref.id, ref.secret, failure)


def picker(ref: TrackRef, felt: OpenTier) -> Card:
    def button(label: str, control: type[controls.OnTier], style: Style = Style.OTHER) -> Button:
        return Button(label, _on(control, ref, felt.failure), style)

    own: dict[str, str] = {}
    lower: dict[str, str] = {}
    for tier, menu in tiers.menus(ref.victim, felt).items():
        options = lower if tier in _LOWER and tier is not felt.tier else own
        options |= {name: f"{tier.label}: {entry.text}" for name, entry in menu.items()}
    body = ref.body
    others = [each for each in body.unchosen(ref.unit.now) if each.failure != felt.failure]
    picks = [
        menu[name].text for menu in tiers.MENUS.values() for name in felt.picked if name in menu
    ]
    picks += [each.text for each in body.penalties if each.failure == felt.failure]
    said = [
        bold(f"{ref.character.name} · {felt.poison}"),
        f"Felt {wording.level_name(felt.level, '**')}: {wording.tier(felt.level)}.",
        f"Chosen. {escape('; '.join(dict.fromkeys(picks)))}"
        if felt.chosen
        else "Pick two or three entries.",
        aside(f"{plural(len(others), 'more tier')} to be chosen") if others else "",
    ]
    choosing = [button("Write my own", WritePenalty)]
    if not felt.chosen:
        choosing[:0] = [
            button("Pick for me", PickForMe, Style.MAIN),
            button("No penalty", PickNothing),
        ]
    if any(each.failure == felt.failure for each in body.penalties):
        choosing.append(button("Lift its penalties", LiftFromTier))
    further = [button("Deal damage or Red", controls.AskDamage)]
    if tiers.offers_knockout(ref.victim, felt):
        further.append(button("Call for Knockout", controls.AskKnockout))
    if others:
        further.append(Button("Next tier", _on(controls.OpenPicker, ref, others[0].failure)))
    rows: list[Row] = [
        Menu("Pick from this tier", _on(Pick, ref, felt.failure), own, True),
        Menu("Or from lower ones", _on(PickLower, ref, felt.failure), lower, True),
        choosing,
        further,
        settling(ref.unit, ref.id, tracks(ref.unit, ref.id)),
    ]
    return Card([Panel("\n".join(filter(None, said)))], rows)


def penalty_form(ref: TrackRef, felt: OpenTier) -> Form:
    fields = [
        Field(
            "text",
            "What happens",
            "Shown on the sheet while the tier lasts",
            long=True,
            longest=limits.TEXT,
        ),
        Field("all_resists", "Modifier to all resists", "Such as -20"),
        *_HARM,
    ]
    control = _on(SavePenalty, ref, felt.failure)
    return Form(f"{felt.tier.label} penalty: {ref.character.name}", control, fields)


def damage_form(ref: TrackRef, felt: OpenTier) -> Form:
    control = _on(SaveDamage, ref, felt.failure)
    return Form(f"Damage to {ref.character.name}", control, _HARM)


def symptoms_form(ref: TrackRef) -> Form:
    hint = "Posted for all to see, with no word of poison"
    field = Field(
        "symptoms", "What do they feel?", hint, required=True, long=True, longest=limits.TEXT
    )
    return Form(
        f"Symptoms: {ref.character.name}",
        SaveSymptoms(ref.unit.campaign.id, ref.id, ref.secret),
        [field],
    )


def cover_form(ref: TrackRef) -> Form:
    hint = "All that the players are told, such as Marsh fever"
    field = Field("known_as", "Known as", hint, required=True, longest=LONGEST_NAME - 2)
    return Form(
        f"Cover name: {ref.character.name}",
        SaveCover(ref.unit.campaign.id, ref.id, ref.secret),
        [field],
    )
