"""Generated poisons and victims."""

from hypothesis import strategies as st

from bot.engine import exposure
from bot.engine.body import Victim
from bot.engine.dice import Dice, middle_face
from bot.engine.levels import LEVELS
from bot.engine.menus import CONDITIONS
from bot.engine.poison import PERCENTAGES, Effect, Lasting, Poison, Remedy
from bot.engine.sheet import Resist, Sheet, Vital
from bot.engine.span import Span

percents = st.sampled_from([0, 0, -5, -10, -30, 7])
percentages = dict.fromkeys(PERCENTAGES, percents)
damages = st.sampled_from([0, 0, 2, Dice(1, 3), Dice(2, 5, -1)])
effects = st.builds(
    Effect,
    **percentages,
    damage=damages,
    red=st.sampled_from([0, 0, 0, 1, 2]),
    conditions=st.lists(st.sampled_from(list(CONDITIONS)), max_size=2, unique=True).map(tuple),
)
entries = effects.filter(lambda effect: effect != Effect())
remedies = st.lists(
    st.sampled_from([Remedy("Salt", cures=True), Remedy("Tea", levels=-2, modifier=20)]),
    unique=True,
).map(tuple)
spans = st.builds(Span, st.integers(1, 200_000)) | st.builds(Span, st.just(0), st.integers(1, 2000))


@st.composite
def poisons(draw, most_rolls=30):
    low, high = sorted([draw(st.sampled_from(LEVELS)), draw(st.sampled_from(LEVELS))])
    reachable = LEVELS[1 : high + 1]
    levels = draw(st.dictionaries(st.sampled_from(reachable), entries, max_size=3)) if high else {}
    return Poison(
        "Brew",
        low,
        draw(st.integers(-40, 20)),
        draw(st.integers(1, most_rolls)),
        draw(spans),
        high,
        first_effect=draw(effects),
        each_failure=draw(effects),
        each_level=draw(st.builds(Effect, **percentages)),
        lasting=draw(
            st.builds(Lasting, spans, damages, percents, red=st.sampled_from([0, 0, 0, 1]))
        ),
        levels=tuple(sorted(levels.items())),
        overdose_servings=draw(st.none() | st.integers(1, 2)),
        remedies=draw(remedies),
    )


def exposed(poison, resist=50, knockout=50, primal=50, red_limit=6, **dose):
    sheet = Sheet().with_vital(Vital.RED_LIMIT, red_limit).with_resist(Resist.POISON, resist)
    sheet = sheet.with_resist(Resist.KNOCKOUT, knockout).with_resist(Resist.PRIMAL_NATURE, primal)
    return exposure.expose(Victim(sheet), poison, exposure.Dose(**dose), 0, middle_face)[0]


def victims(most_rolls=30):
    resists = st.integers(0, 130)
    return st.builds(
        exposed,
        poisons(most_rolls),
        resists,
        resists,
        resists,
        st.integers(1, 8),
        servings=st.integers(1, 3),
        injected=st.booleans(),
    )
