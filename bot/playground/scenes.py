"""The playground's welcome, and the scenes that its buttons start."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Step:
    button: str
    commands: tuple[str, ...]
    says: str  # Shown after the commands, with a button for the next step.
    who: str = "GM"
    shown_as: str = ""  # In place of commands that would give a secret away.


@dataclass(frozen=True, kw_only=True)
class Scene:
    steps: tuple[Step, ...]
    set_up: tuple[str, ...] = ()  # Run by the GM, out of the table's sight.


WELCOME = """## Try Mithridate
This is the real bot on an offline stand-in for Discord. You are the **GM**; *Viewing as*, at the \
top, makes you **Fred** or **Mira**.

**Press a scene,** or paste a command from the docs, such as `/poison apply snakebite @Fred`.
-# A game hour takes 20 seconds here. Secret ticks show here for the GM alone. Each scene starts \
the campaign afresh, and nothing is kept when you stop."""

# Slow enough to read a tick before the next one comes.
PACE = ("/clock speed 180", "/campaign settings wait:20 seconds")

_PARTY = ("/character create name:Fred player:@Fred", "/character create name:Mira player:@Mira")

SNAKE_BITE = Scene(
    steps=(
        Step(
            button="🐍 Snake bite",
            commands=("/poison apply snakebite @Fred",),
            says="A viper strikes Fred. Press **Roll** above, or wait and the bot rolls for him. "
            "The next tick comes by itself.",
        ),
        Step(
            button="Show the board",
            commands=("/board",),
            says="The board shows who has what, and keeps itself current.",
        ),
        Step(
            button="Sleep for 8 hours",
            commands=("/clock advance 8h",),
            says="The bot made the night's rolls. `/undo` takes them back, and "
            "`/poison cure character:Fred` ends the poisoning.",
        ),
    ),
)

GAS_CLOUD = Scene(
    set_up=(*_PARTY, "/clock pause", "/campaign settings wait:1 minute"),
    steps=(
        Step(
            button="☁️ Gas in a fight",
            commands=(
                "/character create name:Bandit npc:True count:6",
                "/poison dose poison:gas characters:everyone",
            ),
            says="A flask bursts among six bandits and the party. The bot rolled for the bandits. "
            "Press **Roll** above for Fred and Mira.",
        ),
        Step(
            button="Next round",
            commands=("/clock round",),
            says="In a fight the clock stands still, and the GM steps it a round at a time.",
        ),
        Step(
            button="A bandit casts a spell",
            commands=("/call resist:magic characters:party",),
            says="One command asks the whole party for any resist.",
        ),
    ),
)

DRINKING_CONTEST = Scene(
    set_up=("/clock speed 40", "/character create name:Aldric npc:True"),
    steps=(
        Step(
            button="🍺 Drinking contest",
            commands=("/poison dose poison:Ale characters:@Fred, @Mira, Aldric",),
            says="Aldric the smith buys the first round. Press **Roll** above for Fred and Mira.",
        ),
        Step(
            button="Two more each",
            commands=("/poison dose poison:Ale characters:Fred, Mira, Aldric servings:2",),
            says="The bot counts the servings, and each one makes the ale harder to resist.",
        ),
        Step(
            button="Bring out the whisky",
            commands=("/poison dose poison:Whisky characters:Fred, Mira, Aldric servings:2",),
            says="A second poison runs beside the first.",
        ),
        Step(
            button="Who is still standing?",
            commands=("/clock advance 2h", "/poison status"),
            says="Two hours on, the bot has made every roll and kept the books.",
        ),
    ),
)

MYSTERY = Scene(
    set_up=(*_PARTY, "/clock speed 60"),
    steps=(
        Step(
            button="🔎 Mystery illness",
            commands=("/poison apply poison:Spider Bite target:@Mira known-as:Marsh fever",),
            shown_as="/poison apply … target:@Mira known-as:Marsh fever",
            says="Mira falls ill. Only the GM is told of what: view as **Mira** to see what she "
            "sees.",
        ),
        Step(
            button="Fred tries willow bark",
            who="Fred",
            commands=("/poison treat remedy:Willow bark character:Mira",),
            says="Any player can try a remedy. As the GM, press **Allow** above.",
        ),
        Step(
            button="Fred finds the bite",
            commands=("/poison reveal character:Mira",),
            says="Willow bark was no use, for it was never a fever. The poison has its real name "
            "from now on, in `/history` too.",
        ),
        Step(
            button="Fred tries antivenom",
            who="Fred",
            commands=("/poison treat remedy:Antivenom character:Mira",),
            says="Press **Allow** above. Each poison lists the remedies that work on it.",
        ),
    ),
)

SCENES = (SNAKE_BITE, GAS_CLOUD, DRINKING_CONTEST, MYSTERY)
