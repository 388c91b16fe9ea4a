"""`/resist`: the seven rolls."""

import inspect
import re
from typing import Any, Literal, NamedTuple

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.kit.form import Form
from bot.cards.posts import controls
from bot.cards.views import asks as views
from bot.engine import names
from bot.engine.basics import Refusal, signed
from bot.engine.roll import MODIFIERS, TITLES, RollKind
from bot.engine.targets import DISORIENTED
from bot.game.actions import choosing, resisting
from bot.game.core.output import Posted
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import handles, track
from bot.interactions.forms import builds, typed
from bot.interactions.options import OwnCharacter
from bot.interactions.origin import Interaction
from bot.interactions.replies import post, respond, view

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


def _whole(what: str, value: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", value.strip()):
        raise Refusal(f"{what} must be a whole number, not “{names.shorten(value, 20)}”.")
    return int(value)


def _waiting(unit: UnitOfWork, control: controls.OnAsk) -> choosing.Waiting:
    ref = track(unit, control)
    ask = resisting.asked(ref, control.token)
    if ask.roll is None:
        raise Refusal("The dying cannot roll.")
    return choosing.Waiting(ref, ask)


@builds(controls.SaveDice)
def _dice_form(unit: UnitOfWork, control: controls.OnAsk) -> Form:
    return views.dice_form(_waiting(unit, control))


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

    @handles(controls.OfferSpending, controls.AskDice)
    async def choose_how(self, interaction: Interaction, control: controls.OnAsk) -> None:
        if isinstance(control, controls.AskDice):
            await view(interaction, lambda unit: _dice_form(unit, control))
        else:
            await view(interaction, lambda unit: views.spending(_waiting(unit, control)))

    @handles(controls.SaveDice)
    async def enter_dice(self, interaction: Interaction, control: controls.OnAsk) -> None:
        values = typed(interaction)

        def work(unit: UnitOfWork) -> None:
            attempt = resisting.Attempt(
                die=_whole("The roll", values.get("roll", "")),
                ki=_whole("Ki", values.get("ki") or "0"),
            )
            resisting.answer(track(unit, control), control.token, attempt)

        await post(interaction, work)

    @handles(controls.RollOnCard)
    async def roll_on_card(self, interaction: Interaction, control: controls.OnCard) -> None:
        def work(unit: UnitOfWork) -> Card | Posted:
            choice = choosing.on_card(unit, control.nonce, control.version)
            if choice.obvious is None:
                return views.choice(choice.waiting, control)
            resisting.answer(choice.obvious.ref, choice.obvious.ask.token, resisting.Attempt())
            return Posted()

        await respond(interaction, work)

    @handles(controls.SpendOnCard, controls.DiceOnCard)
    async def choose_how_on_card(self, interaction: Interaction, control: controls.OnCard) -> None:
        def work(unit: UnitOfWork) -> Card | Form:
            waiting = choosing.on_card(unit, control.nonce, control.version).waiting
            if len(waiting) > 1 or unit.actor_is_gm:
                return views.choice(waiting, control)
            return (
                views.dice_form(waiting[0])
                if isinstance(control, controls.DiceOnCard)
                else views.spending(waiting[0])
            )

        await view(interaction, work)

    @handles(controls.RollAllOnCard)
    async def roll_all_on_card(self, interaction: Interaction, control: controls.OnCard) -> None:
        await post(
            interaction,
            lambda unit: resisting.answer_all(
                choosing.on_card(unit, control.nonce, control.version).waiting
            ),
        )
