"""Reads a whole slash command from one line, as the docs write it and Discord's client takes it."""

import re
from typing import Any

import simcord
from discord import AppCommandOptionType as OptionType
from simcord.interactions import command_leaves

from bot.engine.basics import Refusal

Option = dict[str, Any]  # As Discord's API describes one.

_OPTION_NAME = re.compile(r"(?:^|\s)([a-z][a-z-]*):(?!//)")
_MENTION = re.compile(r"(?<![\w<])@(\w+)")
_BOOLEANS = {"true": True, "false": False}


class Reader:
    def __init__(
        self,
        env: simcord.Env,
        members: dict[str, simcord.MemberActor],
        channels: dict[str, simcord.ChannelHandle],
    ) -> None:
        """The members and channels are by the lower-case names that may be typed for them."""
        self._env, self._members, self._channels = env, members, channels

    def read(self, line: str) -> tuple[str, dict[str, object]]:
        """The command's name, and its options by name."""
        name, options, rest = self._command(line)
        unnamed, *pairs = _OPTION_NAME.split(rest)
        typed = {key: text.strip() for key, text in zip(pairs[::2], pairs[1::2], strict=True)}
        if unknown := [key for key in typed if key not in options]:
            has = ", ".join(options) or "none"
            raise Refusal(f"/{name} has no option “{unknown[0]}”. It has {has}.")
        required = [key for key, option in options.items() if option.get("required")]
        if unnamed := unnamed.strip():
            free = [key for key in required or [*options][:1] if key not in typed]
            if not free:
                raise Refusal(f"/{name} has no place for “{unnamed}”. Write it as option:value.")
            typed |= zip(free, _split(unnamed, len(free)), strict=False)
        if missing := [key for key in (*required, *typed) if not typed.get(key)]:
            raise Refusal(f"/{name} needs a value for “{missing[0]}”.")
        return name, {key: self._value(options[key], text) for key, text in typed.items()}

    def _command(self, line: str) -> tuple[str, dict[str, Option], str]:
        words = line.strip().removeprefix("/").split()
        for command in self._env.backend.commands[None].values():
            for path, leaf in command_leaves(command):
                if [word.lower() for word in words[: len(path)]] == path:
                    options = {option["name"]: option for option in leaf.get("options") or []}
                    return " ".join(path), options, " ".join(words[len(path) :])
        raise Refusal(f"There is no command /{' '.join(words[:2])}. Type / to see them all.")

    def _value(self, option: Option, text: str) -> object:
        if choices := {each["name"].lower(): each["value"] for each in option.get("choices") or []}:
            return _one_of(option, text, choices)
        match kind := OptionType(option["type"]):
            case OptionType.string:
                return _MENTION.sub(self._mention, text)
            case OptionType.boolean:
                return _one_of(option, text, _BOOLEANS)
            case OptionType.user | OptionType.mentionable:
                return _one_of(option, text.removeprefix("@"), self._members)
            case OptionType.channel:
                return _one_of(option, text.removeprefix("#"), self._channels)
            case OptionType.integer | OptionType.number:
                whole = kind is OptionType.integer
                try:
                    return (int if whole else float)(text.replace("−", "-"))
                except ValueError:
                    wanted = "a whole number" if whole else "a number"
                    raise Refusal(f"“{option['name']}” takes {wanted}, not “{text}”.") from None
        raise Refusal(f"“{option['name']}” cannot be typed. Pick the command from the list.")

    def _mention(self, found: re.Match[str]) -> str:
        member = self._members.get(found[1].lower())
        return f"<@{member.id}>" if member else found[0]


def _split(text: str, count: int) -> list[str]:
    """Values without names are a word each, but a mention ends a longer one: `Snake Bite @Fred`."""
    if count == 2 and " @" in text:
        return re.split(" (?=@)", text, maxsplit=1)
    return text.split(maxsplit=count - 1)


def _one_of(option: Option, text: str, known: dict[str, Any]) -> object:
    if text.lower() not in known:
        raise Refusal(f"“{option['name']}” takes one of {', '.join(known)}; not “{text}”.")
    return known[text.lower()]
