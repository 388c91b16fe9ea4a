"""Generated poisons and victims."""

from hypothesis import strategies as st

from bot.engine import poisoning
from bot.engine.body import Victim
from bot.engine.levels import LEVELS
from bot.engine.poison import Effect, Lasting, Poison
from bot.engine.sheet import Resist, Sheet, Vital
from bot.engine.span import Span

percents = st.sampled_from([0, 0, -5, -10, -30, 7])
effects = st.builds(
    Effect, percents, percents, st.sampled_from([0, 0, 2]), st.sampled_from([0, 0, 0, 1, 2])
)
spans = st.builds(Span, st.integers(1, 200_000)) | st.builds(Span, st.just(0), st.integers(1, 2000))


@st.composite
def poisons(draw, most_rolls=30):
    low, high = sorted([draw(st.sampled_from(LEVELS)), draw(st.sampled_from(LEVELS))])
    return Poison(
        "Brew",
        low,
        draw(st.integers(-40, 20)),
        draw(st.integers(1, most_rolls)),
        draw(spans),
        high,
        first_effect=draw(effects),
        each_failure=draw(effects),
        each_level=draw(st.builds(Effect, percents, percents)),
        lasting=draw(st.builds(Lasting, spans, st.integers(0, 3), percents)),
    )


def exposed(poison, resist=50, knockout=50, primal=50, red_limit=6, **dose):
    sheet = Sheet().with_vital(Vital.RED_LIMIT, red_limit).with_resist(Resist.POISON, resist)
    sheet = sheet.with_resist(Resist.KNOCKOUT, knockout).with_resist(Resist.PRIMAL_NATURE, primal)
    return poisoning.expose(Victim(sheet), poison, poisoning.Dose(**dose), 0)[0]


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
