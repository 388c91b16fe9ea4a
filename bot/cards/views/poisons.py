"""Poisons: a stat block, the list, and the offer to dose strangers."""

from bot.cards.kit.card import Button, Card, Panel, Press, Style, paged
from bot.cards.kit.text import aside, bold, dotted, escape
from bot.cards.posts import wording
from bot.engine import names
from bot.engine.basics import plural, signed
from bot.engine.poison import Effect, Poison
from bot.game.actions.dosing import Strangers
from bot.game.core import visibility
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue
from bot.store.records import Verb

_NO_CHARACTER = (
    "Nobody has been dosed yet. For a player, give their character's name or @mention them, "
    "or use `/poison apply`."
)


def stat_block(poison: Poison) -> Panel:
    lasting = poison.lasting
    aftermath = Effect(all_resists=lasting.all_resists, text=lasting.text)
    failing = f", {lasting.damage} damage for each failure" if lasting.damage else ""
    fields = {
        "Immediate Effect": poison.immediate_effect.label,
        "Max Effect": poison.max_effect.label,
        "Resist Penalty": signed(poison.resist_penalty),
        "Active Resists": str(poison.active_resists),
        "Duration": str(poison.duration),
        "Onset": str(poison.onset or ""),
        "Serving": f"{poison.serving_grams:g} g" if poison.serving_grams else "",
        "First Effect": wording.effect(poison.first_effect),
        "Each failure": wording.effect(poison.each_failure),
        "Each level felt": wording.effect(poison.each_level),
        "Lasting effect": f"checks {lasting.every} apart{failing}. {wording.effect(aftermath)}",
        "Not automated": escape(poison.notes),
        "Also called": escape(", ".join(poison.aliases)),
    }
    said = [bold(poison.name), escape(poison.description)]
    said += [f"**{label}:** {value.strip()}" for label, value in fields.items() if value]
    said.append(aside(escape(poison.source)))
    return Panel("\n".join(filter(None, said)))


def info(unit: UnitOfWork, typed: str) -> Card:
    return Card([stat_block(visibility.poison(unit, typed))], public=unit.shared)


def in_brief(poison: Poison) -> str:
    return (
        f"{bold(poison.name)} · {signed(poison.resist_penalty)} · "
        f"{poison.active_resists} × {poison.duration} · "
        f"{levels(poison)}"
    )


def levels(poison: Poison) -> str:
    return " to ".join(dict.fromkeys((poison.immediate_effect.label, poison.max_effect.label)))


def listing(unit: UnitOfWork, page: int = 0) -> Card:
    shelf = {names.key(brew.poison.name): brew for brew in visibility.homebrew(unit)}
    every = catalogue.with_homebrew(brew.poison for brew in shelf.values())
    said = []
    for key, poison in sorted(every.items()):
        brew = shelf.get(key)
        origin = "" if brew is None else "homebrew" if brew.known else "homebrew 🔒"
        said.append(dotted(in_brief(poison), origin))
    return paged(
        "Poisons: penalty, resists and levels",
        said,
        Press(Verb.POISONS_PAGE, unit.campaign.id, number=page),
        20,
    )


def strangers(unit: UnitOfWork, unknown: Strangers | None) -> Card | None:
    if unknown is None:
        return None
    press = Press(Verb.CREATE_NPCS, unit.campaign.id, number=unknown.token)
    create = Button(f"Create {plural(len(unknown.hints), 'NPC')} and dose", press, Style.MAIN)
    said = [*map(escape, unknown.hints), aside(_NO_CHARACTER)]
    return Card([Panel("\n".join(said))], [[create]])
