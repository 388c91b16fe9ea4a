"""Odds in words."""

from bot.cards.kit.card import Card, Colour, File, Panel
from bot.cards.kit.text import aside, bold, dotted, escape
from bot.cards.views.course import median_levels
from bot.engine import span
from bot.engine.levels import LEVELS
from bot.engine.odds import Odds

REAL_CHANCE = 0.01
_ASSUMING = aside("Exact, if the GM picks no more penalties and nobody spends Ki or Chakra.")


def percent(chance: float) -> str:
    if 0 < chance < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:.1%}".replace(".0%", "%")


def lines(odds: Odds) -> list[str]:
    felt = sorted(zip(odds.worst_felt, LEVELS, strict=True), reverse=True)
    likely = [f"{level.label} {percent(chance)}" for chance, level in felt if chance >= 0.005]
    said = [
        f"Never fails: **{percent(odds.never_fails)}**",
        f"Knocked out: **{percent(odds.knocked_out)}**",
        f"Dying (fails Resist Death): **{percent(odds.dying)}**",
        f"Worst level felt: {', '.join(likely) or 'none is likely'}",
    ]
    if (lingers := 1 - odds.never_fails - odds.dying) > 1e-6:
        lasts = span.spell(round(odds.lasting_seconds / lingers), units=2)
        hurts = (
            f" and {odds.lasting_damage / lingers:.1f} damage" if odds.lasting_damage > 0 else ""
        )
        said.append(f"Lasting effect: {percent(lingers)}, and then on average {lasts}{hurts}")
    return said + ([f"Damage in all, on average: {odds.damage:.1f}"] if odds.damage > 0 else [])


def alt_text(odds: Odds) -> str:
    medians = median_levels(odds)
    return (
        f"Chart of the chance of each effect level over {len(odds.levels) - 1} rolls. "
        f"The typical level starts at {medians[0].label}, is {min(medians).label} at its lowest "
        f"and {max(medians).label} at its highest, and ends at {medians[-1].label}. "
        f"The chance of dying is {percent(odds.dying)}."
    )


def card(title: str, odds: Odds, chart: bytes) -> Card:
    file = File("odds.png", chart, alt_text(odds))
    return Card(
        [Panel("\n".join([bold(title), *lines(odds), _ASSUMING]), image=file.name)], files=[file]
    )


def table(poison: str, rows: list[tuple[str, list[str], Odds]]) -> Card:
    """A line for each character: their name, what was given for them, and their odds."""
    common = [each for each in rows[0][1] if all(each in inputs for _, inputs, _ in rows)]
    said = [bold(dotted(poison, ", ".join(common)))]
    for name, inputs, odds in rows:
        chances = f"knocked out {percent(odds.knocked_out)} · dying {percent(odds.dying)}"
        damage = f"{odds.damage:.1f} damage" if odds.damage > 0 else ""
        said.append(dotted(bold(name), chances, damage, *(i for i in inputs if i not in common)))
    return Card([Panel("\n".join([*said, _ASSUMING]))])


def course(name: str, poison: str, png: bytes, alt_text: str) -> Card:
    file = File("course.png", png, alt_text)
    return Card([Panel(dotted(bold(name), escape(poison)), image=file.name)], files=[file])


def warning(poison: str, chances: list[tuple[str, float]]) -> Card | None:
    said = [
        f"{bold(name)}: {percent(chance)} chance of dying (a failed Resist Death)"
        for name, chance in chances
        if chance >= REAL_CHANCE
    ]
    text = "\n".join(
        [f"☠️ {bold(poison)} can kill.", *said, aside("Use `/undo` to take the dose back.")]
    )
    return Card([Panel(text, colour=Colour.BAD)]) if said else None
