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
from bot.game.core.track_ref import TrackRef

_LOWER = (Tier.EXTREME, Tier.MAJOR, Tier.SMALL)
_HARM = [
    Field("damage", "Hitpoint damage", "Stays until healed"),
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


def _on(control: type[controls.OnTier], ref: TrackRef, failure: int) -> Control:
    return control(ref.unit.campaign.id, ref.id, ref.secret, failure)


def picker(ref: TrackRef, reaction: OpenTier) -> Card:
    def button(label: str, control: type[controls.OnTier], style: Style = Style.OTHER) -> Button:
        return Button(label, _on(control, ref, reaction.failure), style)

    own: dict[str, str] = {}
    lower: dict[str, str] = {}
    for tier, menu in tiers.menus(reaction).items():
        options = lower if tier in _LOWER and tier is not reaction.tier else own
        options |= {name: f"{tier.label}: {entry.text}" for name, entry in menu.items()}
    body = ref.body
    others = [each for each in body.unchosen(ref.unit.now) if each.failure != reaction.failure]
    picks = [
        menu[name].text for menu in tiers.MENUS.values() for name in reaction.picked if name in menu
    ]
    picks += [each.text for each in body.penalties if each.failure == reaction.failure]
    said = [
        bold(f"{ref.character.name} · {reaction.poison}"),
        wording.feeling(reaction.level),
        f"Chosen. {escape('; '.join(dict.fromkeys(picks)))}"
        if reaction.chosen
        else "Pick two or three entries.",
        aside(f"{plural(len(others), 'more tier')} to be chosen") if others else "",
    ]
    choosing = [button("Write my own", WritePenalty)]
    if not reaction.chosen:
        choosing[:0] = [
            button("Pick for me", PickForMe, Style.MAIN),
            button("No penalty", PickNothing),
        ]
    further = [button("Deal damage or Red", controls.AskDamage)]
    if tiers.offers_knockout(ref.victim, reaction):
        further.append(button("Call for Knockout", controls.AskKnockout))
    if others:
        further.append(Button("Next tier", _on(controls.OpenPicker, ref, others[0].failure)))
    rows: list[Row] = [
        Menu("Pick from this tier", _on(Pick, ref, reaction.failure), own, True),
        Menu("Or from lower ones", _on(PickLower, ref, reaction.failure), lower, True),
        choosing,
        further,
    ]
    return Card([Panel("\n".join(filter(None, said)))], rows)


def penalty_form(ref: TrackRef, reaction: OpenTier) -> Form:
    fields = [
        Field("text", "What happens", "Shown on the sheet while the tier lasts", long=True),
        Field("all_resists", "Modifier to all resists", "Such as -20"),
        *_HARM,
    ]
    control = _on(SavePenalty, ref, reaction.failure)
    return Form(f"{reaction.tier.label} penalty: {ref.character.name}", control, fields)


def damage_form(ref: TrackRef, reaction: OpenTier) -> Form:
    control = _on(SaveDamage, ref, reaction.failure)
    return Form(f"Damage to {ref.character.name}", control, _HARM)


def symptoms_form(ref: TrackRef) -> Form:
    hint = "Posted for all to see, with no word of poison"
    field = Field("symptoms", "What do they feel?", hint, required=True, long=True)
    return Form(
        f"Symptoms: {ref.character.name}",
        SaveSymptoms(ref.unit.campaign.id, ref.id, ref.secret),
        [field],
    )
