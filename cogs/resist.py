"""`/resist`: the seven rolls."""

import inspect
from typing import Any, Literal, NamedTuple

from discord import app_commands
from discord.ext import commands

from bot.cards.posts import controls
from bot.engine.basics import signed
from bot.engine.roll import MODIFIERS, TITLES, RollKind
from bot.engine.targets import DISORIENTED
from bot.game.actions import resisting
from bot.interactions.controls import handles, track
from bot.interactions.options import OwnCharacter
from bot.interactions.origin import Interaction
from bot.interactions.replies import post

Care = Literal["helped to stay awake", "first aid", "paramedic", "emergency care"]


class Option(NamedTuple):
    type: Any
    default: object
    description: str
    modifier: str = ""  # The listed modifier that it stands for.


def _listed(modifier: str, description: str = "", *, stacks: bool = False) -> Option:
    worth = signed(MODIFIERS[modifier]) + (" each" if stacks else "")
    text = f"{description or modifier[0].upper() + modifier[1:]}: {worth}"
    return Option(int, 0, text, modifier) if stacks else Option(bool, False, text, modifier)


_COMMON = {
    "modifier": Option(int, 0, "Any other modifier, such as -20"),
    "roll": Option(int | None, None, "Your real dice, 0 to 99"),
    "character": Option(OwnCharacter | None, None, "Who rolls, if not your active character"),
    "ki": Option(int, 0, "Ki to spend, 2 at most: +10 each"),
    "chakra": Option(bool, False, "Spend a point of Chakra to pass outright"),
    "private": Option(bool, False, "Show the roll only to you"),
    "plain": Option(bool, False, "Just a roll, not the answer to one that is waiting"),
}
_BLOOD_AND_CARE = {
    "half_blood": _listed("half blood lost", "Half the blood lost"),
    "care": Option(Care | None, None, "The best care given: +10, +20, +30 or +50"),
}
_OWN: dict[RollKind, tuple[str, dict[str, Option]]] = {
    RollKind.POISON: ("toxins, drugs and gases", {}),
    RollKind.STUN: (
        "stunning blows",
        {
            "knockbacks": _listed("knockback or fall", "Knockbacks and falls", stacks=True),
            "red": _listed("Red from the hit", stacks=True),
        },
    ),
    RollKind.DISTRACTION: (
        "whatever breaks concentration",
        {
            "noise": _listed("noise or lights"),
            "exhausted": _listed("exhausted"),
            "disoriented": _listed(DISORIENTED),
            "shaken": _listed("being shaken"),
            "after_stun": Option(bool, True, "Set to False if a Stun roll just made is unrelated"),
        },
    ),
    RollKind.MAGIC: ("spells", {}),
    RollKind.KNOCKOUT: (
        "passing out, and to wake",
        _BLOOD_AND_CARE
        | {
            "ambush": _listed("ambush", "An ambush blow"),
            "red_given_up": _listed("Red given up", "Red given up in a knockout blow", stacks=True),
        },
    ),
    RollKind.DEATH: ("dying", _BLOOD_AND_CARE),
    RollKind.PRIMAL_NATURE: ("fear, charm, torture and a poison's lasting effect", {}),
}


def _command(
    kind: RollKind, against: str, own: dict[str, Option]
) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: Interaction, **given: Any) -> None:
        circumstances = {o.modifier: int(given[name]) for name, o in own.items() if o.modifier}
        attempt = resisting.Attempt(
            modifier=given["modifier"],
            die=given["roll"],
            ki=given["ki"],
            chakra=given["chakra"],
            private=given["private"],
            plain=given["plain"],
            circumstances=circumstances | ({given["care"]: 1} if given.get("care") else {}),
            after_stun=given.get("after_stun", True),
        )
        await post(
            interaction, lambda unit: resisting.resist(unit, kind, given["character"], attempt)
        )

    # discord.py reads a command's options from its signature, so the tables above become one.
    options = _COMMON | own
    parameters = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=o.default, annotation=o.type
        )
        for name, o in options.items()
    ]
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)
    callback.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]
    app_commands.describe(**{name: o.description for name, o in options.items()})(callback)
    app_commands.rename(**{name: name.replace("_", "-") for name in options})(callback)
    description = f"{TITLES[kind]}: against {against}"
    return app_commands.Command(name=kind, description=description, callback=callback)


_ATTEMPTS: dict[type[controls.OnAsk], resisting.Attempt] = {
    controls.Roll: resisting.Attempt(),
    controls.RollWithOneKi: resisting.Attempt(ki=1),
    controls.RollWithTwoKi: resisting.Attempt(ki=2),
    controls.SpendChakra: resisting.Attempt(chakra=True),
}


class Resists(commands.GroupCog, name="resist", description="Make a resist roll"):
    def __init__(self) -> None:
        assert self.app_command
        for kind, (against, own) in _OWN.items():
            self.app_command.add_command(_command(kind, against, own))

    @handles(*_ATTEMPTS)
    async def answer(self, interaction: Interaction, control: controls.OnAsk) -> None:
        attempt = _ATTEMPTS[type(control)]
        await post(
            interaction, lambda unit: resisting.answer(track(unit, control), control.token, attempt)
        )
