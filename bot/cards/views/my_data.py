"""my-data.json. Each thing in it is listed here, so no stored secret can slip in with a record."""

import msgspec

from bot.cards.kit.text import plain
from bot.cards.posts import entries
from bot.cards.views.campaigns import UNNAMED
from bot.engine.body import Poisoning, Victim
from bot.engine.poison import Poison
from bot.engine.sheet import Resist, Stat, Vital
from bot.game.actions.clock import reading
from bot.game.actions.privacy import InCampaign, PersonalData
from bot.game.core import quiet_hours
from bot.poisons import fields
from bot.store.entries import Entry
from bot.store.records import Character

Section = dict[str, object]


def write(held: PersonalData) -> bytes:
    places = held.campaigns
    whole = {
        "your Discord id": str(held.user),
        "characters": [_character(each, place) for place in places for each in place.characters],
        "history": [_step(each, place, held.user) for place in places for each in place.history],
        "quiet hours": {
            _name(place): quiet_hours.describe(place.quiet_hours)
            for place in places
            if place.quiet_hours
        },
        "named as a GM of": [_name(place) for place in places if place.is_named_gm],
        "homebrew": list(map(_poison, held.homebrew)),
    }
    return msgspec.json.format(msgspec.json.encode(whole), indent=2)


def _name(place: InCampaign) -> str:
    return place.name or UNNAMED


def _character(character: Character, place: InCampaign) -> Section:
    sheet, body = character.sheet, character.open.body
    victim = Victim(sheet, body)
    return {
        "name": character.name,
        "former names": character.former_names,
        "campaign": _name(place),
        "stats": {stat.label: sheet.stat(stat) for stat in Stat},
        "resists": {resist.label: sheet.resist(resist) for resist in Resist},
        "vitals": {vital.label: sheet.vital(vital) for vital in Vital},
        "hitpoints left": victim.hitpoints,
        "Red damage": victim.red,
        "condition": body.condition.label,
        "tolerances": sheet.tolerances,
        "who rolls": character.rolls or "as the campaign",
        "poisonings": list(map(_poisoning, body.poisonings)),
        "penalties": [each.text for each in body.penalties if each.stands(place.now)],
    }


def _poisoning(poisoning: Poisoning) -> Section:
    return {
        "poison": poisoning.poison.name,
        "level": "lasting effect" if poisoning.is_lasting else poisoning.course.level.label,
        "resists made": poisoning.rolled,
    } | ({} if poisoning.cover else {"servings": poisoning.servings})


def _step(entry: Entry, place: InCampaign, user: int) -> Section:
    return {
        "campaign": _name(place),
        "game time": reading(entry.at),
        "what happened": plain(entries.line(entry)),
        "by": "you" if entry.by == user else "someone else" if entry.by else "the bot",
    } | ({"undone": True} if entry.undone else {})


def _poison(poison: Poison) -> Section:
    return {fields.label(path): value for path, value in fields.flatten(poison).items()}
