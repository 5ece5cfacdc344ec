"""What the second model sees: each block's odds set against its neighbours, its containers and the whole page.

"Mass" is text size times the first model's probability: the amount of content to expect. "Density" is mass over size.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import tanh
from operator import mul

from websearch_core.reading.html.blocks import Box
from websearch_core.reading.html.cues import Odds, Page

Row = Sequence[float]

# Blocks with log-odds outside these get no second look.
HOPELESS, CERTAIN = -2.4, 2.2
_REGION_SHARE = 0.2
_KINDS = {"h1": 0, "h2": 1, "h3": 2, "h4": 2, "pre": 3, "table": 3, "p": 4, "blockquote": 4, "dd": 4, "dt": 4, "li": 5}
_OTHER_KIND = 6


def probability(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + tanh(log_odds / 2) / 2


@dataclass(slots=True, eq=False)
class _Group:
    """A box that holds several blocks, but fewer than the box around it. It points to the nearest notable boxes."""

    box: Box
    outer: Box
    region: Box
    with_title: Box
    with_core: Box
    path: int
    """The same for groups reached through the same templates."""
    repeats: int
    """The most siblings of one template that this group, or one around it, is among."""
    in_main: bool


class Features:
    """The numbers that describe a page, its groups of blocks, and each block."""

    def __init__(self, page: Page, odds: Odds) -> None:
        self._page, self._odds = page, odds
        self._masses = [size * probability(z) + 1e-3 for size, z in zip(page.sizes, odds.total, strict=True)]
        self._mass_before = [0.0, *accumulate(self._masses)]
        self._links_before = [0.0, *accumulate(map(mul, page.sizes, [block.link_share for block in page.blocks]))]
        self._mass = self._mass_before[-1]
        self._title = self._title_index()
        self._core, self._core_mass = self._densest_box()

    def of_page(self) -> Row:
        """The numbers that all blocks share."""
        return self._page.size, self._mass, self._core_mass / self._mass

    def of_blocks(self) -> Iterator[tuple[int, Row, Row]]:
        """For each block worth a second look: its index, the numbers that its group shares, and its own."""
        blocks, sizes, size_before = self._page.blocks, self._page.sizes, self._page.size_before
        odds, mass_before, title, core = self._odds, self._mass_before, self._title, self._core
        groups = self._groups()
        paths = [(groups[block.box].path, block.box.template) for block in blocks]
        path_rows = self._of_paths(paths)
        group_rows: dict[_Group, Row] = {}
        unseen = Counter([block.text for block in blocks])
        best, padded = max(odds.total), [-9.0, *odds.total, -9.0]
        core_odds = sum(odds.around[core.start : core.end]) / (core.end - core.start)
        junk_before_title = size_before[title] - mass_before[title]
        heading = 0
        for i, (block, z) in enumerate(zip(blocks, odds.total, strict=True)):
            if block.box.heading:
                heading = i
            if not HOPELESS < z < CERTAIN:
                continue
            if (group := groups[block.box]) not in group_rows:
                group_rows[group] = self._of_group(group)
            nearest_in_core = core.start if i < core.start else core.end - 1 if i >= core.end else i
            row = (
                z,
                z - best,
                odds.around[i] - core_odds,
                odds.shape[i],
                _KINDS.get(block.box.tag, _OTHER_KIND),
                unseen.pop(block.text, 0),
                padded[i],
                padded[i + 2],
                self._density(i + 1, min(i + 5, len(sizes))),
                mass_before[i] / self._mass,
                i - heading,
                i - title,
                size_before[i] - mass_before[i] - junk_before_title,
                size_before[i] - size_before[nearest_in_core],
                *path_rows[paths[i]],
            )
            yield i, group_rows[group], row

    def _of_group(self, group: _Group) -> Row:
        return (
            group.repeats,
            group.in_main,
            self._density(group.box.start, group.box.end),
            self._link_share(group.box),
            self._share(group.outer),
            self._density(group.region.start, group.region.end),
            self._link_share(group.region),
            self._share(group.region),
            self._share(group.with_title),
            self._density(group.with_core.start, group.with_core.end),
            self._share(group.with_core),
        )

    def _of_paths(self, paths: Sequence[object]) -> dict[object, Row]:
        """For the blocks on each path: their density, their share of the mass, their number and their mean size."""
        totals: dict[object, tuple[float, int, int]] = {}
        for path, own_mass, own_size in zip(paths, self._masses, self._page.sizes, strict=True):
            mass, size, count = totals.get(path, (0.0, 0, 0))
            totals[path] = mass + own_mass, size + own_size, count + 1
        return {path: (mass / size, mass / self._mass, n, size / n) for path, (mass, size, n) in totals.items()}

    def _title_index(self) -> int:
        """The block most likely to be the headline: a heading, or words from the page's title, or best of all both."""

        def rank(index: int) -> tuple[int, float]:
            level = page.blocks[index].box.heading
            return 2 * page.is_titled(page.blocks[index]) + 2 * (level == 1), self._odds.total[index]

        page = self._page
        likely = [i for i, block in enumerate(page.blocks) if 0 < block.box.heading < 3 or block.text in page.title]
        return max(likely, key=rank, default=0)

    def _densest_box(self) -> tuple[Box, float]:
        """The core of the page: the box with the most mass in its own paragraphs, and that mass."""
        masses: defaultdict[Box, float] = defaultdict(float)
        for block, mass in zip(self._page.blocks, self._masses, strict=True):
            masses[block.box] += 0.9 * mass
            if block.box.parent:
                masses[block.box.parent] += mass
        core = max(masses, key=masses.__getitem__)
        return core, masses[core]

    def _groups(self) -> dict[Box | None, _Group]:
        """The group that each box is, or lies in."""
        body, *boxes = self._page.boxes
        heads = {b: b.template for b in boxes if b.parent and 1 < b.end - b.start < b.parent.end - b.parent.start}
        siblings = Counter([(box.parent, template) for box, template in heads.items()])
        mains = [box for box in boxes if box.tag == "main" or box.label.endswith(" main")][:1]
        paths: dict[object, int] = {}
        groups: dict[Box | None, _Group] = {body: _Group(body, body, body, body, body, -1, 1, False)}
        for box in boxes:
            groups[box] = outer = groups[box.parent]
            if template := heads.get(box):
                groups[box] = _Group(
                    box,
                    outer.box,
                    box if self._page.share(box) > _REGION_SHARE else outer.region,
                    box if box.start <= self._title < box.end else outer.with_title,
                    box if box.holds(self._core) else outer.with_core,
                    paths.setdefault((outer.path, template), len(paths)),
                    max(outer.repeats, siblings[box.parent, template]),
                    bool(mains) and mains[0].holds(box),
                )
        return groups

    def _density(self, start: int, end: int) -> float:
        sizes = self._page.size_before
        return (self._mass_before[end] - self._mass_before[start]) / (sizes[end] - sizes[start] or 1)

    def _share(self, box: Box) -> float:
        return (self._mass_before[box.end] - self._mass_before[box.start]) / self._mass

    def _link_share(self, box: Box) -> float:
        sizes = self._page.size_before
        return (self._links_before[box.end] - self._links_before[box.start]) / (sizes[box.end] - sizes[box.start])
