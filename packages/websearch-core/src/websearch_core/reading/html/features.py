"""What the second model sees: each block's odds set against its neighbours, its containers and the whole page.

"Mass" is text size times the first model's probability: the amount of content to expect.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import tanh
from operator import mul
from typing import NamedTuple

from websearch_core.reading.html.blocks import Box
from websearch_core.reading.html.cues import Odds, Page

Row = Sequence[float]

# About half of all blocks are menu entries and the like that need no second look.
_HOPELESS = -3.5
_KINDS = {"h1": 0, "h2": 1, "h3": 2, "h4": 2, "pre": 3, "table": 3, "p": 4, "blockquote": 4, "dd": 4, "dt": 4, "li": 5}
_OTHER_KIND = 6


class _Place(NamedTuple):
    """Where a box stands. Each box named here is the nearest such one around it."""

    path: int
    """The same for boxes reached through the same tags and first classes, as a template's repeats are."""
    group: Box
    outer_group: Box
    region: Box
    with_title: Box
    with_core: Box
    repeats: int
    in_main: bool


class Features:
    """The numbers that describe one page and its blocks."""

    def __init__(self, page: Page, odds: Odds) -> None:
        self._page, self._odds = page, odds
        self._masses = [size * (0.5001 + tanh(z / 2) / 2) for size, z in zip(page.sizes, odds.total, strict=True)]
        self._mass_before = [0.0, *accumulate(self._masses)]
        self._links_before = [0.0, *accumulate(map(mul, page.sizes, (block.link_share for block in page.blocks)))]
        self._mass = self._mass_before[-1]
        self._title = self._title_index()
        self._core, self._core_mass = self._densest_box()
        self.candidates = [index for index, z in enumerate(odds.total) if z > _HOPELESS]

    def of_page(self) -> Row:
        """The numbers that all blocks share."""
        return self._page.size, self._mass, self._core_mass / self._mass

    def of_candidates(self) -> Iterator[Row]:
        """One row for each of `candidates`."""
        blocks, sizes, size_before = self._page.blocks, self._page.sizes, self._page.size_before
        odds, mass_before, title, core = self._odds, self._mass_before, self._title, self._core
        places = self._places()
        paths = self._paths(places)
        copies = Counter(block.text for block in blocks)
        first_copy = {blocks[index].text: index for index in reversed(self.candidates)}
        last_heading = list(accumulate((i if block.box.heading else 0 for i, block in enumerate(blocks)), max))
        best, padded = max(odds.total), [-9.0, *odds.total, -9.0]
        core_odds = sum(odds.around[core.start : core.end]) / (core.end - core.start)
        for i in self.candidates:
            block = blocks[i]
            place = places[block.box]
            yield (
                odds.total[i],
                odds.total[i] - best,
                odds.around[i] - core_odds,
                odds.shape[i],
                sizes[i],
                _KINDS.get(block.box.tag, _OTHER_KIND),
                copies[block.text] if first_copy[block.text] == i else 0,
                padded[i],
                padded[i + 2],
                self._density(max(i - 4, 0), i),
                self._density(i + 1, min(i + 5, len(blocks))),
                mass_before[i] / self._mass,
                i - last_heading[i],
                i - title,
                size_before[i] - size_before[title] - mass_before[i] + mass_before[title],
                size_before[i] - size_before[min(max(i, core.start), core.end - 1)],
                *paths[place.path],
                place.repeats,
                place.in_main,
                self._density(place.group.start, place.group.end),
                self._link_share(place.group),
                self._share(place.outer_group),
                self._density(place.region.start, place.region.end),
                self._link_share(place.region),
                self._share(place.region),
                self._share(place.with_title),
                self._density(place.with_core.start, place.with_core.end),
                self._share(place.with_core),
            )

    def _title_index(self) -> int:
        """The block most likely to be the headline: a heading, or words from the page's title, or best of all both."""

        def rank(index: int) -> tuple[int, float]:
            level = page.blocks[index].box.heading
            return 2 * page.is_titled(page.blocks[index]) + 2 * (level == 1) + (level > 0), self._odds.total[index]

        page = self._page
        likely = (i for i, block in enumerate(page.blocks) if block.box.heading or block.text in page.title)
        return max(likely, key=rank, default=0)

    def _densest_box(self) -> tuple[Box, float]:
        """The box with the most mass in its own paragraphs, and that mass."""
        masses: defaultdict[Box, float] = defaultdict(float)
        for block, mass in zip(self._page.blocks, self._masses, strict=True):
            masses[block.box] += 0.9 * mass
            if block.box.parent:
                masses[block.box.parent] += mass
        core = max(masses, key=masses.__getitem__)
        return core, masses[core]

    def _places(self) -> dict[Box | None, _Place]:
        body, *boxes = self._page.boxes
        size_before, title, core = self._page.size_before, self._title, self._core
        large = self._page.size / 5
        # Boxes that hold no candidate are passed over.
        candidates_before = [0, *accumulate(z > _HOPELESS for z in self._odds.total)]
        boxes = [box for box in boxes if candidates_before[box.end] > candidates_before[box.start]]
        keys = [(box.parent, box.template) for box in boxes]
        siblings = Counter(keys)
        path_numbers: dict[object, int] = {}
        places: dict[Box | None, _Place] = {body: _Place(0, body, body, body, body, body, 1, False)}
        for box, key in zip(boxes, keys, strict=True):
            path, group, outer, region, with_title, with_core, repeats, in_main = places[box.parent]
            start, end = box.start, box.end
            if end - start > 1:
                repeats = max(repeats, siblings[key])
                if end - start < group.end - group.start:
                    group, outer = box, group
            places[box] = _Place(
                path_numbers.setdefault((path, key[1]), len(path_numbers) + 1),
                group,
                outer,
                box if size_before[end] - size_before[start] > large else region,
                box if start <= title < end else with_title,
                box if start <= core.start and core.end <= end else with_core,
                repeats,
                in_main or box.tag == "main" or box.label.endswith(" main"),
            )
        return places

    def _paths(self, places: dict[Box | None, _Place]) -> dict[int, Row]:
        """For the blocks on each path: their density, their share of the mass, their number and their mean size."""
        members = defaultdict(list)
        for index, block in enumerate(self._page.blocks):
            if place := places.get(block.box):
                members[place.path].append(index)
        rows: dict[int, Row] = {}
        for path, indexes in members.items():
            mass = sum(map(self._masses.__getitem__, indexes))
            size = sum(map(self._page.sizes.__getitem__, indexes))
            rows[path] = mass / size, mass / self._mass, len(indexes), size / len(indexes)
        return rows

    def _density(self, start: int, end: int) -> float:
        sizes = self._page.size_before
        return (self._mass_before[end] - self._mass_before[start]) / (sizes[end] - sizes[start] or 1)

    def _share(self, box: Box) -> float:
        return (self._mass_before[box.end] - self._mass_before[box.start]) / self._mass

    def _link_share(self, box: Box) -> float:
        sizes = self._page.size_before
        return (self._links_before[box.end] - self._links_before[box.start]) / (sizes[box.end] - sizes[box.start])
