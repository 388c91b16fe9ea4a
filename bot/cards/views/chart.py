"""The chart of how a poisoning's level is likely to move. Importing this loads matplotlib."""

import io

from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.cards.views.odds import median_levels
from bot.engine.levels import LEVELS
from bot.engine.odds import Odds

_BACKGROUND, _INK, _LINE = "#2b2d31", "#e6e7ea", "#7fd8ff"
_SHADES = LinearSegmentedColormap.from_list("poison", ["#33353b", "#8a3f7a", "#f08a4b", "#ffe08a"])
_LABELLED_UP_TO = 9


def draw(odds: Odds) -> bytes:
    """A PNG. It holds no user's text, so it needs no font beyond matplotlib's own."""
    labels = [level.label for level in LEVELS] + (["Dying"] if odds.dying > 0 else [])
    columns = [[*chances, max(0.0, 1 - sum(chances))][: len(labels)] for chances in odds.levels]
    figure = Figure(figsize=(7, 4), dpi=120, facecolor=_BACKGROUND)
    axes = figure.add_axes((0.19, 0.14, 0.69, 0.76))
    grid = axes.imshow(
        list(zip(*columns, strict=True)),
        origin="lower",
        aspect="auto",
        cmap=_SHADES,
        norm=PowerNorm(0.6, 0, 1),
    )
    if len(columns) <= _LABELLED_UP_TO:
        for roll, chances in enumerate(columns):
            for row, chance in enumerate(chances):
                if chance >= 0.005:
                    ink = "black" if chance > 0.25 else _INK
                    axes.text(roll, row, f"{chance:.0%}", ha="center", va="center", color=ink)
    else:
        axes.plot(median_levels(odds), color=_LINE, linewidth=2, label="Typical course")
        axes.legend(loc="best", frameon=False, labelcolor=_INK, fontsize=11)
    axes.set_yticks(range(len(labels)), labels)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.set_xlabel("Rolls made", color=_INK, fontsize=11)
    axes.set_title("Chance of each level, roll by roll", color=_INK, fontsize=13)
    scale = figure.add_axes((0.9, 0.14, 0.02, 0.76))
    figure.colorbar(grid, cax=scale, format=PercentFormatter(1), ticks=[0, 0.1, 0.25, 0.5, 1])
    for each in (axes, scale):
        each.tick_params(colors=_INK, length=0, labelsize=11)
        each.spines[:].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
