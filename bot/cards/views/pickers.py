"""The GM's private picker for a penalty tier, and the forms that a tick's buttons open."""

from bot.cards.kit.card import Button, Card, Field, Form, Menu, Panel, Press, Row, Style
from bot.cards.kit.text import aside, bold, escape
from bot.cards.posts import wording
from bot.engine import tiers
from bot.engine.basics import plural
from bot.engine.body import OpenTier
from bot.engine.levels import Tier
from bot.game.core.track_ref import TrackRef
from bot.store.records import Verb

_LOWER = (Tier.EXTREME, Tier.MAJOR, Tier.SMALL)
_HARM = [
    Field("damage", "Hitpoint damage", "Stays until healed"),
    Field("red", "Red damage", "Each point is −10 to every resist"),
]


def _press(verb: Verb, ref: TrackRef, number: int = 0) -> Press:
    return Press(verb, ref.unit.campaign.id, ref.id, ref.secret, number)


def picker(ref: TrackRef, reaction: OpenTier) -> Card:
    def button(label: str, verb: Verb, style: Style = Style.OTHER) -> Button:
        return Button(label, _press(verb, ref, reaction.failure), style)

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
    choosing = [button("Write my own", Verb.WRITE_PENALTY)]
    if not reaction.chosen:
        choosing[:0] = [
            button("Pick for me", Verb.PICK_FOR_ME, Style.MAIN),
            button("No penalty", Verb.PICK_NOTHING),
        ]
    further = [button("Deal damage or Red", Verb.ASK_DAMAGE)]
    if tiers.offers_knockout(ref.victim, reaction):
        further.append(button("Call for Knockout", Verb.ASK_KNOCKOUT))
    if others:
        further.append(Button("Next tier", _press(Verb.PICKER, ref, others[0].failure)))
    rows: list[Row] = [
        Menu("Pick from this tier", _press(Verb.PICK, ref, reaction.failure), own, True),
        Menu("Or from lower ones", _press(Verb.PICK_LOWER, ref, reaction.failure), lower, True),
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
    press = _press(Verb.SAVE_PENALTY, ref, reaction.failure)
    return Form(f"{reaction.tier.label} penalty: {ref.character.name}", press, fields)


def damage_form(ref: TrackRef, reaction: OpenTier) -> Form:
    press = _press(Verb.SAVE_DAMAGE, ref, reaction.failure)
    return Form(f"Damage to {ref.character.name}", press, _HARM)


def symptoms_form(ref: TrackRef) -> Form:
    hint = "Posted for all to see, with no word of poison"
    field = Field("symptoms", "What do they feel?", hint, required=True, long=True)
    return Form(f"Symptoms: {ref.character.name}", _press(Verb.SAVE_SYMPTOMS, ref), [field])
