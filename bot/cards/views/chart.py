"""The two charts, as PNGs. They hold no user's text, so Pillow's own font has every letter."""

import io
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from bot.cards.views.course import Rolls, likely_band, median_levels
from bot.engine.levels import LEVELS
from bot.engine.odds import Odds

Point = tuple[float, float]

# Lengths are in the pixels of a small phone, which shows a picture 270 wide.
_WIDTH, _MARGIN, _ROW, _TEXT = 270, 8, 18, 12
_SCALE, _SMOOTHING = 6, 2  # Pillow's shapes have hard edges: draw them large, then shrink.
_FEWEST_ROWS = 4

_BACKGROUND, _GRID, _INK, _FAINT = "#2b2d31", "#45484f", "#f2f3f5", "#b5bac1"
_SUCCESS, _FAILURE, _BAND, _GOLD, _TYPICAL = "#3fc46d", "#ff5257", "#66562c", "#ffc94d", "#7fd8ff"
_SHADES = ((51, 53, 59), (138, 63, 122), (240, 139, 75), (255, 224, 138))  # From 0% to 100%.
_VISIBLE = 0.005  # A smaller chance rounds to 0%.


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * _SCALE)


def _scaled(*points: Point) -> list[Point]:
    return [(x * _SCALE, y * _SCALE) for x, y in points]


class _Chart:
    """A row for each label, the first at the bottom, and a column for each roll. A key is above."""

    def __init__(self, labels: Sequence[str], columns: range) -> None:
        self._columns = columns
        self._bottom = _MARGIN + _ROW * (len(labels) + 1.25)
        size = _WIDTH * _SCALE, round(self._bottom + _ROW + _MARGIN / 2) * _SCALE
        self._image = Image.new("RGB", size, _BACKGROUND)
        self._pen = ImageDraw.Draw(self._image)
        self.left = _MARGIN + max(map(self.width_of, labels)) + 5
        self.right = _WIDTH - _MARGIN - 2
        self.column_width = (self.right - self.left) / len(columns)
        self.key_y = _MARGIN + _ROW / 2
        for row, label in enumerate(labels):
            self.write((self.left - 5, self.at(0, row)[1]), label, anchor="rm")
        self._number_the_columns()

    def _number_the_columns(self) -> None:
        y, needed = self._bottom + _ROW * 0.6, self.width_of(str(self._columns[-1])) + 10
        steps = (each * 10**power for power in range(7) for each in (1, 2, 5))
        step = next(step for step in steps if step * self.column_width >= needed)
        self.write((self.left - 8, y), "Roll", _FAINT, anchor="rm")
        for column in self._columns:
            if column % step == 0:
                self.write((self.at(column, 0)[0], y), str(column), _FAINT)

    def at(self, column: float, row: float) -> Point:
        """The middle of that cell."""
        x = self.left + (column - self._columns.start + 0.5) * self.column_width
        return x, self._bottom - (row + 0.5) * _ROW

    def width_of(self, text: str) -> float:
        return self._pen.textlength(text, _font(_TEXT)) / _SCALE

    def write(self, at: Point, text: str, colour: str = _INK, *, anchor: str = "mm") -> None:
        # The outline thickens a font that is too thin to read when small.
        self._pen.text(_scaled(at)[0], text, colour, _font(_TEXT), anchor, stroke_width=1)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        if points:
            self._pen.line(_scaled(*points), colour, round(width * _SCALE), joint="curve")

    def fill(self, points: Sequence[Point], colour: str) -> None:
        self._pen.polygon(_scaled(*points), colour)

    def box(self, middle: Point, width: float, height: float, colour: str) -> None:
        x, y = middle
        corners = _scaled((x - width / 2, y - height / 2), (x + width / 2, y + height / 2))
        self._pen.rectangle(corners, colour)

    def mark(self, at: Point, radius: float, *, success: bool) -> None:
        """A dot or a cross, so that colour is not the only difference."""
        left, top, right, bottom = at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius
        if success:
            self._pen.ellipse(_scaled((left, top), (right, bottom)), _SUCCESS)
        else:
            self.line([(left, top), (right, bottom)], _FAILURE, radius * 0.7)
            self.line([(left, bottom), (right, top)], _FAILURE, radius * 0.7)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(_SMOOTHING).save(file, "png", compress_level=3)
        return file.getvalue()


def _labels(highest: int) -> list[str]:
    return [level.label for level in LEVELS[: max(highest + 1, _FEWEST_ROWS)]]


def _shade(chance: float) -> str:
    place = min(chance, 1) ** 0.6 * (len(_SHADES) - 1)  # The power brings out small chances.
    index = min(int(place), len(_SHADES) - 2)
    channels = zip(_SHADES[index], _SHADES[index + 1], strict=True)
    return "#" + bytes(round(low + (high - low) * (place - index)) for low, high in channels).hex()


def draw_odds(odds: Odds) -> bytes:
    """The chance of each level before the first roll and after each."""
    reached = [level for level in LEVELS if any(each[level] >= _VISIBLE for each in odds.levels)]
    labels = _labels(max(reached, default=0))
    columns = [list(chances[: len(labels)]) for chances in odds.levels]
    if odds.dying >= _VISIBLE:
        labels.append("Dying")
        for column, chances in zip(columns, odds.levels, strict=True):
            column.append(max(0.0, 1 - sum(chances)))
    chart = _Chart(labels, range(len(columns)))
    numbers_fit = chart.column_width >= chart.width_of("100") + 1
    for roll, column in enumerate(columns):
        for row, chance in enumerate(column):
            chart.box(chart.at(roll, row), chart.column_width, _ROW - 1, _shade(chance))
            if numbers_fit and chance >= _VISIBLE:
                ink = "black" if chance > 0.3 else _INK
                chart.write(chart.at(roll, row), f"{chance * 100:.0f}", ink)
    if numbers_fit:
        chart.write((_WIDTH / 2, chart.key_y), "Chance of each level after each roll, in %")
    else:
        _draw_typical_course(chart, odds)
    return chart.png()


def _draw_typical_course(chart: _Chart, odds: Odds) -> None:
    points = [chart.at(roll, level) for roll, level in enumerate(median_levels(odds))]
    chart.line(points, _BACKGROUND, 3.5)
    chart.line(points, _TYPICAL, 2)
    y = chart.key_y
    chart.line([(_MARGIN, y), (22, y)], _TYPICAL, 2)
    chart.write((26, y), "typical", anchor="lm")
    chart.write((146, y), "chance: 0%", anchor="rm")
    for step in range(76):
        chart.box((151 + step, y), 1, 10, _shade(step / 75))
    chart.write((chart.right, y), "100%", anchor="rm")


def draw_course(rolls: Rolls, odds: Odds | None) -> bytes:
    """Each roll so far. With odds, also the rolls to come and their likely levels."""
    band = likely_band(odds)
    labels = _labels(max([0, *(level for level, _ in rolls), *(high for _, high in band)]))
    to_come = len(odds.levels) - 1 if odds else 0
    chart = _Chart(labels, range(1, max(len(rolls) + to_come, 1) + 1))
    points = [chart.at(number, level) for number, (level, _) in enumerate(rolls, 1)]
    if band:
        ahead = list(enumerate(band, len(rolls) + 1))
        # A little beyond each edge, so that a band of one level or one roll can be seen.
        sides = (-0.2, 0.2)
        lows = [chart.at(n + side, low - 0.25) for n, (low, _) in ahead for side in sides]
        highs = [chart.at(n + side, high + 0.25) for n, (_, high) in ahead for side in sides]
        chart.fill([*lows, *reversed(highs)], _BAND)
        points.append(chart.at(len(rolls) + 1, band[0][0]))
        chart.box((196, chart.key_y), 14, 10, _BAND)
        chart.write((207, chart.key_y), "likely", _GOLD, anchor="lm")
    for row in range(len(labels)):
        y = chart.at(0, row)[1]
        chart.line([(chart.left, y), (chart.right, y)], _GRID, 0.5)
    chart.line(points, _FAINT, 1.2)
    radius = min(4, max(1.5, chart.column_width * 0.42))
    for point, (_, success) in zip(points, rolls, strict=False):
        chart.mark(point, radius, success=success)
    for x, word, success in ((50, "resisted", True), (128, "failed", False)):
        chart.mark((x, chart.key_y), 3.5, success=success)
        chart.write((x + 8, chart.key_y), word, anchor="lm")
    return chart.png()
