"""Buttons, menus and forms. None holds state: its id says what to do, so it outlives a restart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import discord

from bot.cards.kit.card import Card, Form, Press, error, notice
from bot.cards.views import campaigns, help, history, homebrew, pickers, poisons, sheets
from bot.engine.basics import Refusal, plural
from bot.engine.sheet import LARGEST
from bot.game.actions import archive, dosing, dying, penalties, privacy, resisting, treatment, undo
from bot.game.actions import campaigns as campaigning
from bot.game.actions import clock as timekeeping
from bot.game.actions import homebrew as brewing
from bot.game.actions import sheets as characters
from bot.game.actions.resisting import Attempt
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import STALE, UnitOfWork
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond, show
from bot.poisons import fields, files
from bot.store.records import Verb
from cogs.poison import give


@dataclass(slots=True)
class Use:
    """One use of a control."""

    unit: UnitOfWork
    press: Press
    chosen: list[str]
    typed: dict[str, str]
    interaction: Interaction

    @property
    def ref(self) -> TrackRef:
        return TrackRef(self.unit, self.press.character, self.press.track)

    @property
    def number(self) -> int:
        return self.press.number

    def written(self) -> penalties.Written:
        def number(name: str, label: str, low: int, high: int) -> int:
            try:
                return int(fields.whole(low, high, "%", self.typed.get(name, "").strip() or 0))
            except Refusal as refusal:
                raise Refusal(f"{label}: {refusal}") from None

        return penalties.Written(
            self.typed.get("text", ""),
            number("all_resists", "Modifier to all resists", -LARGEST, LARGEST),
            number("damage", "Hitpoint damage", 0, LARGEST),
            number("red", "Red damage", 0, penalties.MOST_RED),
        )


Handler = Callable[[Use], Card | Form | None]


def _roll(attempt: Attempt) -> Handler:
    return lambda use: resisting.answer(use.ref, use.number, attempt)


def _picking(action: Callable[[Use], None]) -> Handler:
    """After a pick the picker stays open, for more of this tier or for the next."""

    def handle(use: Use) -> Card:
        action(use)
        return pickers.picker(use.ref, penalties.reaction(use.ref, use.number))

    return handle


def _symptoms_form(use: Use) -> Form:
    treatment.check_secret(use.ref)
    return pickers.symptoms_form(use.ref)


def _undo(use: Use) -> Card:
    plan = undo.plan(use.unit, use.number)
    if plan.fingerprint != use.press.track:
        return history.undo_preview(use.unit, plan, "More has happened. This would now be undone")
    undo.undo(use.unit, plan)
    return notice("Undone.")


def _undo_other(use: Use) -> Card:
    number = "".join(use.chosen)
    if not (number.isascii() and number.isdigit() and len(number) < 18):
        raise Refusal(STALE)
    return history.undo_preview(use.unit, undo.plan(use.unit, int(number)))


def _forgiving(save: Callable[[Use], Card]) -> Handler:
    """A mistake in a homebrew form must not cost all that was typed. `save` checks, then writes."""

    def handle(use: Use) -> Card:
        brewing.require_brewer(use.unit)
        try:
            return save(use)
        except Refusal as refusal:
            draft = use.unit.put_draft(Verb.REOPEN_FORM, (use.press, use.typed))
            return homebrew.mistake(use.unit, str(refusal), draft)

    return handle


def _reopen_form(use: Use) -> Form:
    unit = use.unit
    brewing.require_brewer(unit)
    press, typed = unit.read_draft(Verb.REOPEN_FORM, use.number, tuple[Press, dict[str, str]])
    if press.verb is Verb.PASTE_HOMEBREW:
        form = homebrew.paste_form(unit)
    else:
        poison = brewing.editable(unit, press.track).poison if press.track else None
        form = homebrew.form(unit, poison, press.number)
    for field in form.fields:
        field.value = typed.get(field.name, "")
    return form


def _save_homebrew(use: Use) -> Card:
    unit, tag = use.unit, use.press.track
    poison = brewing.edit(unit, tag, use.typed) if tag else brewing.create(unit, use.typed)
    return homebrew.editor(unit, poison)


def _paste_homebrew(use: Use) -> Card:
    reading = files.read(use.typed.get("text", "").encode(errors="replace"))
    return homebrew.preview(use.unit, brewing.preview(use.unit, reading))


def _import_campaign(use: Use) -> Card:
    guild = use.interaction.guild
    channels = {each.id for each in (*guild.channels, *guild.threads)} if guild else set()
    found = archive.import_draft(use.unit, use.number, channels)
    return notice(f"Imported, with {plural(len(found.characters), 'character')}.")


def _saying(text: str, action: Callable[[UnitOfWork], None]) -> Handler:
    def handle(use: Use) -> Card:
        action(use.unit)
        return notice(text)

    return handle


_pick = _picking(lambda u: penalties.pick(u.ref, u.number, u.chosen))

HANDLERS: dict[Verb, Handler] = {
    Verb.ROLL: _roll(Attempt()),
    Verb.ROLL_1_KI: _roll(Attempt(ki=1)),
    Verb.ROLL_2_KI: _roll(Attempt(ki=2)),
    Verb.CHAKRA: _roll(Attempt(chakra=True)),
    Verb.DEAD: lambda u: dying.verdict(u.ref, u.number, dead=True),
    Verb.SPARE: lambda u: dying.verdict(u.ref, u.number, dead=False),
    **dict.fromkeys(
        (Verb.SOFTEN, Verb.WAKE, Verb.CALL_KNOCKOUT, Verb.FALL, Verb.START_DYING),
        lambda u: dying.accept(u.ref, u.press.verb, u.number),
    ),
    Verb.PICKER: lambda u: pickers.picker(u.ref, penalties.to_choose(u.ref, u.number)),
    Verb.PICK: _pick,
    Verb.PICK_LOWER: _pick,
    Verb.PICK_NOTHING: _pick,
    Verb.PICK_FOR_ME: _picking(lambda u: penalties.pick_for_me(u.ref, u.number)),
    Verb.WRITE_PENALTY: lambda u: pickers.penalty_form(u.ref, penalties.reaction(u.ref, u.number)),
    Verb.SAVE_PENALTY: _picking(lambda u: penalties.write(u.ref, u.number, u.written())),
    Verb.ASK_KNOCKOUT: lambda u: penalties.ask_for_knockout(u.ref, u.number),
    Verb.ASK_DAMAGE: lambda u: pickers.damage_form(u.ref, penalties.reaction(u.ref, u.number)),
    Verb.SAVE_DAMAGE: lambda u: penalties.deal(u.ref, u.number, u.written()),
    **dict.fromkeys(
        (Verb.RAISE_LEVEL, Verb.ADD_ROLL),
        lambda u: treatment.raise_after_dose(u.ref, u.press.verb, u.number),
    ),
    Verb.REVEAL: lambda u: treatment.reveal(u.ref),
    Verb.SYMPTOMS: _symptoms_form,
    Verb.SAVE_SYMPTOMS: lambda u: treatment.tell_symptoms(u.ref, u.typed.get("symptoms", "")),
    Verb.STEP: lambda u: timekeeping.set_pace(u.unit, u.number, by_rounds=True),
    Verb.RUN: lambda u: timekeeping.set_pace(u.unit, u.number, by_rounds=False),
    Verb.NEXT_ROUND: lambda u: timekeeping.next_round(u.unit, u.number),
    Verb.GO_ON: lambda u: timekeeping.go_on(u.unit, u.number),
    Verb.UNDO: _undo,
    Verb.UNDO_OTHER: _undo_other,
    Verb.DELETE_CHARACTER: lambda u: notice(f"{characters.delete(u.ref)} is deleted."),
    Verb.DELETE_CAMPAIGN: _saying("The campaign is deleted.", campaigning.delete),
    Verb.MOVE_CHARACTERS: lambda u: notice(f"Moved {', '.join(campaigning.move_strays(u.unit))}."),
    Verb.IMPORT_CAMPAIGN: _import_campaign,
    Verb.EDIT_HOMEBREW: lambda u: homebrew.form(
        u.unit, brewing.editable(u.unit, u.press.track).poison, u.number
    ),
    Verb.SAVE_HOMEBREW: _forgiving(_save_homebrew),
    Verb.REOPEN_FORM: _reopen_form,
    Verb.DELETE_HOMEBREW: lambda u: notice(f"{brewing.delete(u.unit, u.press.track)} is deleted."),
    Verb.PASTE_HOMEBREW: _forgiving(_paste_homebrew),
    Verb.IMPORT_HOMEBREW: lambda u: homebrew.imported(brewing.import_draft(u.unit, u.number)),
    Verb.ERASE: lambda u: campaigns.confirm_erase(u.unit),
    Verb.CONFIRM_ERASE: _saying("Your data in this server is erased.", privacy.erase),
    Verb.STATUS_PAGE: lambda u: sheets.board(u.unit, u.number, u.press.character),
    Verb.HISTORY_PAGE: lambda u: history.page(u.unit, u.number, u.press.character),
    Verb.POISONS_PAGE: lambda u: poisons.listing(u.unit, u.number),
    Verb.CHARACTERS_PAGE: lambda u: sheets.listing(u.unit, u.number),
    Verb.HELP_TOPIC: lambda u: help.card("".join(u.chosen)),
}
DOSES = {Verb.SERVE: dosing.serve_again, Verb.CREATE_NPCS: dosing.dose_with_new_npcs}


def _boxes(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for each in components:
        if "value" in each:
            yield each["custom_id"], each["value"] or ""
        yield from _boxes(
            [each["component"]] if "component" in each else each.get("components", [])
        )


async def on_interaction(interaction: Interaction) -> None:
    kinds = discord.InteractionType
    if interaction.type not in (kinds.component, kinds.modal_submit):
        return
    data: dict[str, Any] = dict(interaction.data or {})
    press = Press.parse(data.get("custom_id", ""))
    if press is None:
        await show(interaction, error(STALE))
    elif serve := DOSES.get(press.verb):
        await give(interaction, lambda t, risks: serve(t, press.number, risks), press.campaign)
    else:
        given = data.get("values", []), dict(_boxes(data.get("components", []))), interaction
        handle = HANDLERS[press.verb]
        await respond(interaction, lambda unit: handle(Use(unit, press, *given)), press.campaign)
