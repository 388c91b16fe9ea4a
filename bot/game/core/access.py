"""Who may do what. Every action checks here, whichever command or button led to it."""

from bot.engine.basics import Refusal
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork


def require_gm(unit: UnitOfWork, what: str) -> None:
    if not unit.actor_is_gm:
        raise Refusal(
            f"Only a GM can {what}. GMs are members with Manage Server, "
            "and those named with /campaign gm."
        )


def require_manager(unit: UnitOfWork, what: str) -> None:
    if not unit.actor.manager:
        raise Refusal(f"You need the Manage Server permission to {what}.")


def require_posting(unit: UnitOfWork) -> None:
    """For an action after which the bot will post where the actor is. A reply needs no rights."""
    require_permissions(unit.lacking, "here")


def require_permissions(lacking: tuple[str, ...], where: str) -> None:
    if lacking:
        raise Refusal(
            f"I cannot post {where}, because I lack {' and '.join(lacking)}. "
            "Grant that in the channel's permissions, or add me if it is a private thread."
        )


def require_control(ref: TrackRef, what: str) -> None:
    """Players act for their own characters, and GMs for all."""
    unit = ref.unit
    if ref.secret:
        require_gm(unit, what)
    elif not unit.actor_is_gm and ref.character.owner != unit.actor.id:
        raise Refusal(f"Only a GM or the character's own player can {what}.")


def require_able(ref: TrackRef) -> None:
    if ref.body.dying and not ref.unit.actor_is_gm:
        raise Refusal(f"{ref.character.name} is dying. Only Chakra or the GM can change that.")


def is_override(ref: TrackRef) -> bool:
    """A GM is acting for another's character, which the history marks."""
    return ref.character.owner != ref.unit.actor.id
