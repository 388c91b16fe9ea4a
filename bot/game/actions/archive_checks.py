"""What the types alone cannot rule out in a campaign file that someone has edited."""

from collections import Counter

from msgspec.structs import replace

from bot.engine import names, span, targets
from bot.engine.basics import Refusal, within
from bot.engine.body import Body, Victim
from bot.engine.poison import Lasting, Poison
from bot.engine.roll import ANSWERED_BY, RollKind
from bot.game.actions.archive_file import Archive
from bot.game.core import limits, quiet_hours
from bot.poisons import fields, files
from bot.store import docs
from bot.store.records import Character, Track

_LARGEST_ID = 2**63 - 1
_YEARS = 1000  # Where a campaign's clock ends.
_LAST_MOMENT = _YEARS * span.LONGEST
_TIERS = 3000  # Each failure can leave one standing, for a week at most.


def check(archive: Archive) -> None:
    _check_campaign(archive)
    _check_roster(archive.characters)
    bodies = (track.body for each in archive.characters for track in each.tracks.values())
    # A GM can adjust a running poison's lasting effect beyond what the format takes.
    running = {replace(p.poison, lasting=Lasting()) for body in bodies for p in body.poisonings}
    for poison in running:
        _check_poison(poison)
    for character in archive.characters:
        try:
            _check_character(character, archive)
        except Refusal as refusal:
            raise Refusal(f"{character.name} cannot be imported. {refusal}") from None
    within("The amount of homebrew", len(archive.homebrew), 0, files.MOST_POISONS)
    for each in archive.homebrew:
        _check_poison(each.poison)
    _check_distinct("homebrew poisons", [each.poison.name for each in archive.homebrew])


def _check_campaign(archive: Archive) -> None:
    if archive.clock.game > _LAST_MOMENT * 1000:
        raise Refusal(f"That file's clock is past {_YEARS:,} years, where a campaign's clock ends.")
    within("The number of named GMs", len(archive.gms), 0, limits.GMS)
    within("The number of players", len(archive.players), 0, 10 * limits.CHARACTERS)
    within("The history's length", len(archive.history), 0, 2 * limits.HISTORY)
    for player in archive.players.values():
        if player.quiet and not quiet_hours.is_zone(player.quiet.zone):
            raise Refusal(f"That file misspells the time zone {player.quiet.zone}.")
    if not all(entry.events for entry in archive.history):
        raise Refusal("A step of that file's history is empty.")
    ids = [*archive.gms, *archive.players, *(abs(entry.audience) for entry in archive.history)]
    for character in archive.characters:
        ids += [character.owner, *(track.gm_id for track in character.tracks.values())]
    within("An id in that file", max(ids, default=0), 0, _LARGEST_ID)


def _check_roster(characters: list[Character]) -> None:
    # The hidden ones have a limit of their own, and may have been revealed since.
    within("The number of characters", len(characters), 0, 2 * limits.CHARACTERS)
    owned = Counter(each.owner for each in characters if each.owner)
    most = max(owned.values(), default=0)
    within("The number of one player's characters", most, 0, 2 * limits.CHARACTERS_EACH)
    _check_distinct("characters", [names.clean_name(each.name) for each in characters])
    if len({each.id for each in characters}) < len(characters):
        raise Refusal("Two characters in that file have the same id.")


def _check_distinct(what: str, found: list[str]) -> None:
    if len(set(map(names.key, found))) < len(found):
        raise Refusal(f"Two {what} in that file have the same name.")


def _check_character(character: Character, archive: Archive) -> None:
    sheet, now = character.sheet, archive.clock.game // 1000
    within("The number of tolerances", len(sheet.tolerances), 0, limits.TOLERANCES)
    within("The number of former names", len(character.former_names), 0, limits.FORMER_NAMES)
    within("The number of secret poisonings", len(character.secrets), 0, limits.POISONINGS)
    within("The number of cover names", len(character.covers), 0, limits.COVERS)
    within("The number of unanswered calls", len(character.called), 0, limits.CALLED)
    for roll in (ask.roll for ask in character.called):
        if not (roll and roll.plain and ANSWERED_BY[roll.kind] is roll.kind):
            raise Refusal("An unanswered call is for no resist.")
    if character.open.poison or not all(_is_filed(*each) for each in character.secrets.items()):
        raise Refusal("A secret poisoning is damaged.")
    for tag, track in character.tracks.items():
        _check_body(track.body, now)
        under = character.open.body if tag else None
        victim = Victim(sheet, track.body, under, archive.settings.round_length)
        # Their sums are stored with the first ask, so they must fit as well.
        for roll in targets.due_rolls(victim, 2 * _LAST_MOMENT):
            docs.encode(roll)


def _is_filed(tag: int, secret: Track) -> bool:
    """Whether it is under its poison's tag, and holds no other poison."""
    running = secret.body.poisonings
    return bool(secret.poison) and tag == names.tag(secret.poison) and len(running) <= 1


def _check_body(body: Body, now: int) -> None:
    # A reveal adds a secret's poisoning and penalties to those that are there already.
    within("The number of poisonings", len(body.poisonings), 0, 2 * limits.POISONINGS)
    standing = sum(each.stands(now) for each in body.penalties)
    if standing > 2 * limits.PENALTIES or len(body.penalties) > _TIERS:
        raise Refusal(f"A character can have {limits.PENALTIES} penalties at most.")
    within("The number of tiers", len(body.tiers), 0, _TIERS)
    within("The number of rolls called for", len(body.calls), 0, limits.PENALTIES)
    if any(call.kind not in (RollKind.KNOCKOUT, RollKind.DEATH) for call in body.calls):
        raise Refusal("A failure can call for Resist Knockout or Resist Death, and no other roll.")
    if body.dying and body.dying.kind is not RollKind.DEATH:
        raise Refusal("Only a failed Resist Death leaves a character dying.")
    _check_distinct("poisonings", [each.poison.name for each in body.poisonings])
    for each in body.poisonings:
        if each.course.level > each.poison.max_effect:
            raise Refusal(f"The level of {each.poison.name} is above its Max Effect.")
    times = [each.due for each in body.poisonings]
    times += [each.until or 0 for each in (*body.penalties, *body.tiers)]
    times += [each.at for each in (*body.calls, body.dying) if each]
    times += [body.unconscious.due] if body.unconscious else []
    if any(abs(time - now) > _LAST_MOMENT for time in times):
        raise Refusal(f"A roll or a penalty is more than {_YEARS:,} years from the clock.")


def _check_poison(poison: Poison) -> None:
    fields.build(fields.flatten(poison), word=fields.label)
