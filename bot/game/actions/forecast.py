"""What `/poison odds` and the picture of a course are asked about. Secrets never count in odds."""

from msgspec.structs import replace

from bot.engine import cover, exposure, names, odds
from bot.engine.basics import Record, Refusal, plural, within
from bot.engine.body import Victim
from bot.engine.dice import middle_face
from bot.engine.events import Continues, Exposed, Felt, Rolled
from bot.engine.levels import Level
from bot.engine.roll import RollKind
from bot.engine.sheet import Resist, Sheet
from bot.game.core import groups, limits, visibility
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork

_LOOK_BACK = 1000  # Entries of history.


class Question(Record, frozen=True, kw_only=True):
    poison: str
    characters: str | None = None
    resists: dict[Resist, int | None] = {}
    servings: int | None = None
    injected: bool = False


class Case(Record, frozen=True):
    poison: str
    name: str  # "" for nobody in particular.
    inputs: list[str]  # All else that was given, in words.
    odds_input: odds.OddsInput


class Course(Record, frozen=True):
    name: str
    poison: str
    rolls: list[tuple[Level, bool]]  # The level that each was made at, and its success.
    ahead: odds.OddsInput | None


def cases(unit: UnitOfWork, question: Question) -> list[Case]:
    if not question.characters:
        nobody = Victim(Sheet(), round_length=unit.campaign.settings.round_length)
        resists = {**question.resists}
        if resists.get(Resist.POISON) is None:
            resists[Resist.POISON] = nobody.sheet.resist(Resist.POISON)
        return [_case(unit, replace(question, resists=resists), "", nobody)]
    selection = groups.Selection(anyones=True, fits=_rolls)
    refs = groups.existing(unit, question.characters, selection)
    within("The number of characters", len(refs), 1, limits.ODDS_AT_ONCE)
    for ref in refs:
        if not _rolls(ref):
            raise Refusal(f"{ref.character.name} is {ref.body.condition}, and makes no rolls.")
    return [_case(unit, question, ref.character.name, _as_known(ref)) for ref in refs]


def _rolls(ref: TrackRef) -> bool:
    return not (ref.body.dead or ref.body.dying)


def _as_known(ref: TrackRef) -> Victim:
    return ref.victim if ref.unit.actor_is_gm else cover.without_covered(ref.victim)


def _case(unit: UnitOfWork, question: Question, name: str, victim: Victim) -> Case:
    inputs = []
    for resist, value in question.resists.items():
        if value is not None:
            victim = replace(victim, sheet=victim.sheet.with_resist(resist, value))
            inputs.append(f"Resist {resist.label} {value}")
    servings = 1 if question.servings is None else question.servings
    dose = exposure.Dose(servings, question.injected, by_gm=unit.actor_is_gm)
    running = victim.body.poisoning(question.poison)
    if running:
        poison = replace(running.poison, name=running.real_name)
    else:
        poison = visibility.poison(unit, unit.viewer, question.poison)
        running = exposure.joined_by(victim.body, poison, dose)
    if running:
        inputs.append("from where it stands now")
    if question.servings is not None or (running and question.injected):
        inputs.append(plural(servings, "more serving" if running else "serving"))
    if question.injected:
        inputs.append("injected")
    if not running or question.servings is not None or question.injected:
        victim, events = exposure.expose(victim, poison, dose, unit.now, middle_face)
        assert isinstance(events[0], Exposed)
        running = victim.body.poisoning(events[0].poison)
    assert running
    return Case(running.real_name, name, inputs, odds.input_for(victim, running, unit.now))


def course(ref: TrackRef, poison_tag: int) -> Course:
    """Its latest run of active resists, from the history. It may be over."""
    unit = ref.unit
    character = visibility.character(unit, unit.viewer, ref.id)
    if character is None or ref.secret not in character.tracks:
        raise Refusal(STALE)
    poison, level, rolls = "", Level.NO_EFFECT, list[tuple[Level, bool]]()
    for entry in reversed(
        visibility.stored_entries(unit, unit.viewer, character=ref.id, most=_LOOK_BACK)
    ):
        first = entry.events[0] if entry.events else None
        named = first.roll.poison if isinstance(first, Rolled) else getattr(first, "poison", "")
        if entry.undone or not named or names.tag(named) != poison_tag:
            continue
        poison = named
        if isinstance(first, Exposed):
            level, rolls = first.level, rolls if first.joined else []
        elif isinstance(first, Rolled) and first.roll.kind is RollKind.POISON:
            felt = [each.level for each in entry.events if isinstance(each, Felt)]
            after = [
                e.level for e in entry.events if isinstance(e, Continues) and e.level is not None
            ]
            rolls.append((felt[0] if felt else level, first.success))
            level = after[0] if after else level
    if not rolls:
        raise Refusal("That poisoning has no rolls to show.")
    victim = _as_known(ref)
    running = victim.body.poisoning(poison)
    ahead = (
        odds.input_for(victim, running, unit.now)
        if running and not running.is_lasting and _rolls(ref)
        else None
    )
    return Course(character.name, poison, rolls, ahead)
