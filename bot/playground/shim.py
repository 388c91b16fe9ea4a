"""Our changes to SimCord's preview: the only use of its private parts. Its version is pinned."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import discord
import simcord
from aiohttp import web
from simcord.backend.models import Message
from simcord.preview import Preview
from simcord.preview._action_plans import _find_scoped_component
from simcord.preview._pages import _Page

from bot.engine.basics import Refusal
from bot.playground.guide import Guide

# For each of the page's files, the text to find and what to put in its place.
PATCHES = {
    "/commands.js": [
        # Accept 07 and +30, as Discord does.
        ("INTEGER_INPUT = /^-?(?:0|[1-9][0-9]*)$/", "INTEGER_INPUT = /^[-+]?[0-9]+$/"),
        ("NUMBER_INPUT = /^-?", "NUMBER_INPUT = /^[-+]?"),
        # Enter sends a whole command that needs no option, such as a pasted /gm.
        (
            'if (["ArrowDown", "ArrowUp", "Enter", "Tab"].includes(event.key)) {',
            """const whole = catalog?.entries.find((entry) => entry.invocation === query.trim());
            if (event.key === "Enter" && whole?.options.every((option) => !option.required)) {
              closeBrowse();
              return false;
            }
            if (["ArrowDown", "ArrowUp", "Enter", "Tab"].includes(event.key)) {""",
        ),
    ],
    "/text.js": [
        # Draw a countdown by the real time, and again each second while it is on the page.
        ("new Date(options.presentationTime || 0)", "new Date()"),
        (
            "parent.append(time);",
            """parent.append(time);
            if (style === "R") setTimeout(() => {
              if (!time.isConnected) return;
              const next = document.createDocumentFragment();
              renderTimestamp(next, token, options);
              time.replaceWith(next);
            }, 1000);""",
        ),
    ],
    "/timeline.js": [
        # Open at the newest message, and go there when the viewer's own action brings a new one.
        (
            "    if ((snapshot.history?.hasAfter ||",
            """const acted = state.answered !== snapshot.lastAction?.requestId;
            if (!previousIds.length || (hasNewTail && acted)) {
              state.answered = snapshot.lastAction?.requestId;
              state.scrollIntent = { policy: "bottom" };
            }
            reconcileScrollIntent();
            if ((snapshot.history?.hasAfter ||""",
        ),
        # Keep following new messages from near the end, not only from its last pixel.
        ("ui.timeline.clientHeight <= 1 ?", "ui.timeline.clientHeight <= 48 ?"),
    ],
    "/preview.css": [
        # Hide the tools that are for testing a bot.
        (
            ".preview-workspace { position:",
            """#messages-toggle, #messages-sidebar, #refresh, #capture-open, #inspector-toggle,
            #view-action-output, #action-status { display: none !important; }
            #preview-shell { --toolbar-height: 52px; }
            .preview-workspace { position:""",
        ),
    ],
}

# A form covers the page, so none of these can happen until it is closed.
_OUTSIDE_A_FORM = {"click", "select", "send_message", "run_command", "autocomplete_command"}


def install(preview: Preview, guide: Guide, lock: asyncio.Lock) -> None:
    """Call this before the preview is entered."""
    server = preview._server
    server._static = partial(_patched_file, server._static)  # type: ignore[method-assign]
    preview._action = partial(_act, preview, preview._action, lock)  # type: ignore[method-assign]
    prepare = partial(_prepare, preview, preview._prepare_action, guide)
    preview._prepare_action = prepare  # type: ignore[method-assign]
    preview.env.backend.subscribers.append(partial(_copy_direct_message, preview.env, guide))


async def _patched_file(
    serve: Callable[[web.Request], Awaitable[web.Response]], request: web.Request
) -> web.Response:
    response = await serve(request)
    for old, new in PATCHES.get(request.path, ()):
        assert response.text and response.text.count(old) == 1, f"SimCord has changed: {old}"
        response.text = response.text.replace(old, new)
    return response


async def _act(
    preview: Preview,
    act: Callable[[str | None, Mapping[str, Any]], Awaitable[dict[str, Any]]],
    lock: asyncio.Lock,
    context_id: str | None,
    body: Mapping[str, Any],
) -> dict[str, Any]:
    """SimCord refuses a click that overlaps a beat of the clock, or was made on a page that a tick
    has since replaced. Our buttons check for themselves whether they are stale, so let all through.
    """
    async with lock:
        if isinstance(body, Mapping) and "published_revision" in body:
            body = {**body, "published_revision": preview._get_page(context_id).revision}
        return await act(context_id, body)


def _prepare(
    preview: Preview,
    prepare: Callable[[_Page, str, Mapping[str, Any]], object],
    guide: Guide,
    page: _Page,
    kind: str,
    body: Mapping[str, Any],
) -> object:
    """Give pasted commands and the guide's buttons to the guide, and all else to SimCord."""
    if kind in _OUTSIDE_A_FORM or (kind == "browse_candidates" and not body.get("modal_handle")):
        # The page does not report a cancelled form, and SimCord lists no members while one is open.
        page.modal = page.modal_handle = None
    if kind == "send_message" and (line := str(body.get("content")).strip()).startswith("/"):
        return partial(_answer, preview, guide, page, partial(guide.run, page.viewer, line))
    if kind == "click":
        message = preview._target_message(page, int(body["target_id"]))
        if message.author_id == guide.user.id:
            types = (discord.ComponentType.button.value,)
            button = _find_scoped_component(message, body.get("control_key"), types=types)

            async def play() -> simcord.InteractionResult:
                return (await guide.play(button["custom_id"]))[-1]

            return partial(_answer, preview, guide, page, play)
    return prepare(page, kind, body)


async def _answer(
    preview: Preview,
    guide: Guide,
    page: _Page,
    work: Callable[[], Awaitable[simcord.InteractionResult]],
    action: Any,
    cursor: int,
) -> dict[str, Any]:
    page.window_end_id = None  # Leave any older messages for the newest.
    try:
        return await preview._run_interaction_action(
            page, action, cursor, work(), republish_all=True
        )
    except Refusal as refusal:
        guide.tell(page.viewer, str(refusal))
        # After a failure, the page keeps what was typed.
        receipt = preview._finish_action(page, action, "failed", cursor)
        preview._publish(page)
        return receipt


class _DirectMessage(Message):
    """Not an ephemeral message, because the bot answers a press on one of those differently."""

    recipient = 0

    def visible_to(self, user_id: int | None) -> bool:
        return user_id in (self.recipient, self.author_id)


def _copy_direct_message(
    env: simcord.Env, guide: Guide, event: str, payload: Mapping[str, Any]
) -> None:
    """The page shows one channel, so a DM is copied there for its recipient alone."""
    if event not in ("MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE"):
        return
    channel, message_id = int(payload["channel_id"]), int(payload["id"])
    recipients = {dm: user for user, dm in env.backend.dm_channels.items()}
    if channel not in recipients:
        return
    table = env.backend.messages[guide.table.id]
    if event == "MESSAGE_DELETE":
        table.pop(message_id, None)
        return
    # It keeps its id, by which the bot knows its buttons.
    copy = table[message_id] = _DirectMessage(**vars(env.backend.messages[channel][message_id]))
    copy.channel_id, copy.recipient = guide.table.id, recipients[channel]
    copy.author_name = "Mithridate (DM)"
    copy.type = discord.MessageType.reply.value  # The page heads each reply with its author's name.
