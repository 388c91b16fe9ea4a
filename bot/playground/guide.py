"""The playground's server and its people, and the guide who plays scenes with real commands."""

from typing import Any

import discord
import simcord
from simcord.backend.models import EPHEMERAL_FLAG
from simcord.components import walk_components

from bot.engine.basics import Refusal
from bot.playground.scenes import PACE, SCENES, WELCOME
from bot.playground.typed import Reader

_MEMBERS = ("GM", "Fred", "Mira")


class Guide:
    def __init__(self, env: simcord.Env) -> None:
        """An id is made from the time, so make this before the clock moves: ids then never vary."""
        self._env = env
        self._users = [env.create_user(name) for name in _MEMBERS]
        self.user = env.create_user("Guide", bot=True)

    async def open_the_server(self) -> None:
        owner, *players = self._users
        guild = self._env.create_guild("Playground", owner=owner)
        self.gm = simcord.MemberActor(self._env, guild, owner)
        self.members = dict(zip(_MEMBERS, [self.gm, *map(guild.add_member, players)], strict=True))
        self._backstage, self.table = map(guild.create_text_channel, ("backstage", "table"))
        typed_as = {name.lower(): member for name, member in self.members.items()}
        typed_as["player"] = self.members["Fred"]  # As the README has it.
        channels = {"table": self.table, "backstage": self._backstage}
        self._reader = Reader(self._env, typed_as, channels)
        await self._prepare(PACE)
        self._say(WELCOME, _scene_buttons(discord.ButtonStyle.primary))

    async def run(
        self, who: simcord.MemberActor, line: str, channel: simcord.ChannelHandle | None = None
    ) -> simcord.InteractionResult:
        name, options = self._reader.read(line)
        try:
            return await who.slash(channel or self.table, name, **options)
        except simcord.SetupError as error:  # What Discord's client would not have sent.
            raise Refusal(str(error)) from None

    async def play(self, button_id: str) -> list[simcord.InteractionResult]:
        """Play the step that one of the guide's buttons stands for. Returns the bot's answers."""
        index, number = map(int, button_id.split(":"))
        scene = SCENES[index]
        step, answers = scene.steps[number], []
        if number == 0:
            await self._delete_the_campaign()
            answers += await self._prepare((*PACE, *scene.set_up))
        answers += [await self.run(self.members[step.who], line) for line in step.commands]
        self._remove_old_buttons()
        buttons = _scene_buttons(discord.ButtonStyle.secondary)
        if number + 1 < len(scene.steps):
            buttons = [_button(index, number + 1, discord.ButtonStyle.success)]
        lines = [step.shown_as] if step.shown_as else step.commands
        typed = " and ".join(f"`{line}`" for line in lines)
        self._say(f"{step.says}\n-# {step.who} typed {typed}", buttons)
        return answers

    def tell(self, who: simcord.MemberActor, text: str) -> None:
        """Say something that only this member sees."""
        self._env.backend.create_message(
            self.table.id,
            self.user.id,
            f"⚠️ {discord.utils.escape_markdown(text[:500])}",
            flags=EPHEMERAL_FLAG,
            interaction_metadata={"id": "0", "type": 2, "user": {"id": str(who.id)}},
            broadcast=False,
        )

    async def _prepare(self, lines: tuple[str, ...]) -> list[simcord.InteractionResult]:
        return [await self.run(self.gm, line, self._backstage) for line in lines]

    async def _delete_the_campaign(self) -> None:
        question = (await self.run(self.gm, "/campaign delete", self._backstage)).response
        assert question
        for control in walk_components(question.components):
            if control.get("style") == discord.ButtonStyle.danger.value:
                await self.gm.click(question, custom_id=control["custom_id"])

    def _remove_old_buttons(self) -> None:
        """A step is played once, and only in its own scene. The welcome keeps its buttons."""
        for message in self._env.backend.messages[self.table.id].values():
            if message.author_id == self.user.id and message.content != WELCOME:
                message.components = []

    def _say(self, text: str, buttons: list[dict[str, Any]]) -> None:
        row = {"type": discord.ComponentType.action_row.value, "components": buttons}
        self._env.backend.create_message(
            self.table.id, self.user.id, text, components=[row], broadcast=False
        )


def _scene_buttons(style: discord.ButtonStyle) -> list[dict[str, Any]]:
    return [_button(index, 0, style) for index in range(len(SCENES))]


def _button(index: int, number: int, style: discord.ButtonStyle) -> dict[str, Any]:
    label = SCENES[index].steps[number].button
    button = discord.ui.Button[Any](label=label, style=style, custom_id=f"{index}:{number}")
    return dict(button.to_component_dict())
