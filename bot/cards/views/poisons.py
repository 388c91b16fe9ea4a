"""Poisons: a stat block, and the list."""

from functools import partial

from bot.cards.kit.card import Card, Panel, paged
from bot.cards.kit.control import Control
from bot.cards.kit.text import aside, bold, dotted, escape
from bot.cards.posts import wording
from bot.engine import names
from bot.engine.basics import plural, signed
from bot.engine.poison import Effect, Poison
from bot.game.actions import homebrew
from bot.game.core import visibility
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue, phrases


class PoisonsPage(Control, frozen=True):
    pattern = "poisons:{campaign}:0:0:{page}"
    page: int


def _lasting(poison: Poison) -> str:
    lasting = poison.lasting
    harm = wording.effect(Effect(damage=lasting.damage, red=lasting.red)).rstrip(".")
    failing = f", {harm} for each failure" if harm else ""
    aftermath = wording.effect(Effect(all_resists=lasting.all_resists, text=lasting.text))
    return f"checks {lasting.every} apart{failing}. {aftermath}"


def _overdose(servings: int | None) -> str:
    if servings is None:
        return ""
    each = (
        "each further serving" if servings == 1 else f"every {plural(servings, 'further serving')}"
    )
    return f"one more level and resist for {each}"


def stat_block(poison: Poison) -> Panel:
    remedies = (f"{escape(each.name)} ({phrases.what_it_does(each)})" for each in poison.remedies)
    basics = {
        "Immediate Effect": poison.immediate_effect.label,
        "Max Effect": poison.max_effect.label,
        "Resist Penalty": signed(poison.resist_penalty),
        "Active Resists": str(poison.active_resists),
        "Duration": str(poison.duration),
        "Onset": str(poison.onset or ""),
        "Serving": f"{poison.serving_grams:g} g" if poison.serving_grams else "",
        "Overdose": _overdose(poison.overdose_servings),
        "First Effect": wording.effect(poison.first_effect),
        "Each failure": wording.effect(poison.each_failure),
        "Each level felt": wording.effect(poison.each_level),
        "Lasting effect": _lasting(poison),
        "Remedies": ", ".join(remedies),
        "Not automated": escape(poison.notes),
        "Also called": escape(", ".join(poison.aliases)),
    }
    said = [bold(poison.name), escape(poison.description)]
    said += [f"**{label}:** {value.strip()}" for label, value in basics.items() if value]
    said += [f"- **{level.label}:** {wording.effect(effect)}" for level, effect in poison.levels]
    said.append(aside(escape(poison.source)))
    return Panel("\n".join(filter(None, said)))


def info(unit: UnitOfWork, viewer: Viewer, typed: str) -> Card:
    if viewer == PUBLIC:
        return Card([stat_block(homebrew.share(unit, typed))], public=True)
    return Card([stat_block(visibility.poison(unit, viewer, typed))])


def in_brief(poison: Poison) -> str:
    return (
        f"{bold(poison.name)} · {signed(poison.resist_penalty)} · "
        f"{poison.active_resists} × {poison.duration} · "
        f"{levels(poison)}"
    )


def levels(poison: Poison) -> str:
    return " to ".join(dict.fromkeys((poison.immediate_effect.label, poison.max_effect.label)))


def listing(unit: UnitOfWork, page: int = 0) -> Card:
    stored = {names.key(own.poison.name): own for own in visibility.homebrew(unit, unit.viewer)}
    every = catalogue.with_homebrew(own.poison for own in stored.values())
    said = []
    for key, poison in sorted(every.items()):
        own = stored.get(key)
        origin = "" if own is None else "homebrew" if own.known else "homebrew 🔒"
        said.append(dotted(in_brief(poison), origin))
    return paged(
        "Poisons: penalty, resists and levels",
        said,
        page,
        partial(PoisonsPage, unit.campaign.id),
        most=20,
    )
