"""What `/poison odds` is asked about. Secrets never count in it."""

from msgspec.structs import replace

from bot.engine import names, odds, poisoning
from bot.engine.basics import Record, Refusal
from bot.engine.body import Victim
from bot.engine.sheet import Resist, Sheet
from bot.game.core import roster, visibility
from bot.game.core.unit_of_work import UnitOfWork


class Question(Record, frozen=True, kw_only=True):
    poison: str
    character: str | None = None
    resists: dict[Resist, int | None] = {}
    servings: int = 1
    injected: bool = False


def stakes(unit: UnitOfWork, question: Question) -> tuple[str, odds.OddsInput]:
    """Whom the odds are for, in words, and all that they depend on."""
    victim = Victim(Sheet(), round_length=unit.campaign.settings.round_length)
    name = ""
    if question.character:
        ref = roster.named(unit, question.character)
        victim, name = ref.victim, ref.character.name
        if ref.body.dead or ref.body.dying:
            raise Refusal(f"{name} is {ref.body.condition}, and makes no rolls.")
    for resist, value in question.resists.items():
        if value is not None:
            victim = replace(victim, sheet=victim.sheet.with_resist(resist, value))
    running = victim.body.poisoning(question.poison)
    poison = running.poison if running else visibility.poison(unit, unit.viewer, question.poison)
    running = victim.body.poisoning(poison.name)
    further = question.servings != 1 or question.injected
    if not running or further:
        dose = poisoning.Dose(question.servings, question.injected)
        victim, _ = poisoning.expose(victim, poison, dose, unit.now)
    after = victim.body.poisoning(poison.name)
    assert after
    who = name or f"Resist Poison {victim.sheet.resist(Resist.POISON)}"
    state = ", from where it stands now" if running else ""
    return f"{names.printable(who)}{state}", odds.stakes(victim, after, unit.now)
