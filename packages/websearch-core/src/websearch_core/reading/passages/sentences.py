"""Finding the sentence of a page that is closest to a claim."""

import re
from collections import Counter, defaultdict

from websearch_core.reading.passages.ranking import rarity
from websearch_core.reading.passages.snippet import best_snippet
from websearch_core.text.terms import terms

# A stop or a line's end ends a sentence, unless a small letter follows: PDFs and plain text wrap their lines.
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-z\d])|(?<=[。！？])|\n(?![a-zà-ỹ])")


class Sentences:
    def __init__(self, text: str) -> None:
        self._sentences = _SENTENCE_END.split(text)
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, sentence in enumerate(self._sentences):
            for term in set(terms(sentence)):
                self._places[term].append(place)

    def closest(self, claim: str, limit: int) -> str:
        """The sentence that shares the most with `claim`, cut to `limit` characters, or "" if none shares a term.

        Rare terms count for more. Length costs nothing, or a title would beat the sentence that gives the facts.
        """
        scores: Counter[int] = Counter()
        for term in sorted(self._places.keys() & terms(claim)):
            places = self._places[term]
            scores.update(dict.fromkeys(places, rarity(len(places), len(self._sentences))))
        return next((best_snippet(self._sentences[place], claim, limit) for place, _ in scores.most_common(1)), "")
