"""What the worker process does for the forecaster. Pillow is loaded there, at the first chart."""

from functools import lru_cache

from bot.cards.views.course import Picture, Rolls, alt_text
from bot.engine.odds import Odds, OddsInput, calculate


@lru_cache(maxsize=256)
def odds(inputs: OddsInput) -> Odds:
    return calculate(inputs)


@lru_cache(maxsize=16)
def chart(inputs: OddsInput) -> bytes:
    from bot.cards.views.chart import draw_odds

    return draw_odds(odds(inputs))


def course(rolls: Rolls, inputs: OddsInput | None) -> Picture:
    from bot.cards.views.chart import draw_course

    ahead = odds(inputs) if inputs else None
    return Picture(draw_course(rolls, ahead), alt_text(rolls, ahead))
