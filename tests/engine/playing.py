"""Playing a poisoning through the engine with scripted dice."""

from bot.cli.offline import play
from bot.engine import exposure, targets
from bot.poisons import files

PASS, FAIL = 0, 99

MOSS_TOML = """\
[[poison]]
name = "Grave Moss"
immediate_effect = "slight"
max_effect = "dangerous"
resist_penalty = -10
active_resists = 7
duration = "1 hour"
overdose_servings = 2
first_effect = { resist_primal_nature = -20, text = "Wet earth." }
lasting = { every = "6 hours", damage = 1 }
remedies = [{ name = "Hot Brine", modifier = 30 }, { name = "Sunwort", cures = true }]

[poison.levels.slight]
text = "Cold sweat."
conditions = ["dizzy"]

[poison.levels.considerable]
text = "Stiff joints."
conditions = ["awkward"]
all_resists = -10
damage = 2

[poison.levels.unconscious]
text = "Grey veins."
conditions = ["no-ki"]
resist_knockout = -15
red = 1
"""
(MOSS,) = files.read(MOSS_TOML.encode()).poisons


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
