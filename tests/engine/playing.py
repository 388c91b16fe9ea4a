"""Playing a poisoning through the engine with scripted dice."""

from bot.cli.offline import play
from bot.engine import exposure, targets
from bot.engine.levels import Level
from bot.engine.poison import Effect, Lasting, Poison, Remedy
from bot.engine.span import HOUR, Span

PASS, FAIL = 0, 99

MOSS = Poison(
    "Grave Moss",
    Level.SLIGHT,
    resist_penalty=-10,
    active_resists=7,
    duration=Span(HOUR),
    max_effect=Level.DANGEROUS,
    overdose_servings=2,
    first_effect=Effect(resist_primal_nature=-20, text="Wet earth."),
    lasting=Lasting(Span(6 * HOUR), damage=1),
    remedies=(Remedy("Hot Brine", modifier=30), Remedy("Sunwort", cures=True)),
    levels=(
        (Level.SLIGHT, Effect(text="Cold sweat.", conditions=("dizzy",))),
        (
            Level.CONSIDERABLE,
            Effect(text="Stiff joints.", conditions=("awkward",), all_resists=-10, damage=2),
        ),
        (
            Level.UNCONSCIOUS,
            Effect(text="Grey veins.", conditions=("no-ki",), resist_knockout=-15, red=1),
        ),
    ),
)


def top_face(sides):
    return sides


def dosed(victim, poison, at=0, **dose):
    return exposure.expose(victim, poison, exposure.Dose(**dose), at, top_face)


def rolled(victim, *dice):
    """The victim after these rolls, and all their events."""
    turns = list(play(victim, dice, top_face))
    return turns[-1][2], [event for _, events, _ in turns for event in events]


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def terms(victim):
    return dict(targets.next_roll(victim).terms)
