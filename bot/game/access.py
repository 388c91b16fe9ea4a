"""Who may do what. Every action checks here, whichever command or button led to it."""

from bot.engine.basics import Refusal
from bot.game.patient import Patient
from bot.game.table import Table


def is_gm(table: Table) -> bool:
    actor, gms = table.actor, table.campaign.gms
    return actor.manager or actor.id in gms or not actor.roles.isdisjoint(gms)


def require_gm(table: Table, what: str) -> None:
    if not is_gm(table):
        raise Refusal(
            f"Only a GM can {what}. GMs are members with Manage Server, "
            "and those named with /campaign gm."
        )


def require_manager(table: Table, what: str) -> None:
    if not table.actor.manager:
        raise Refusal(f"You need the Manage Server permission to {what}.")


def require_control(patient: Patient, what: str) -> None:
    """Players act for their own characters, and GMs for all."""
    table = patient.table
    if patient.secret:
        require_gm(table, what)
    elif not is_gm(table) and patient.character.owner != table.actor.id:
        raise Refusal(f"Only a GM or the character's own player can {what}.")


def require_able(patient: Patient) -> None:
    if patient.body.dying and not is_gm(patient.table):
        raise Refusal(f"{patient.character.name} is dying. Only Chakra or the GM can change that.")


def is_override(patient: Patient) -> bool:
    return patient.character.owner != patient.table.actor.id
