"""Turning a model's citations, whether spans, links or numbers of its own, into `[1]` marks and a list of claims."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from websearch_core.answers.bibliography import Bibliography
from websearch_core.text.clean import clean, one_line

_URL_CHARACTER = r"""[^\s<>()\[\]`"|*\u2018-\u201d\u3000-\u303f\uff00-\uffef]"""
_URL = rf"https?://(?:{_URL_CHARACTER}|\({_URL_CHARACTER}*+\))+(?<![.,;:!?'])"
_LINK_TARGET = r"https?://(?:[^\s()]|\([^\s()]*+\))++"
_TOKEN = re.compile(
    rf"""(?P<block> (?<![`~]) (?P<fence> ```++|~~~++ ) [^`\n]{{0,80}}+ \n (?s:.*?) (?: (?P=fence) | \Z ) )
       | (?P<code> (?<!`) (?P<ticks> `{{1,3}}+ ) .+? (?P=ticks) )
       | !? \[ (?P<label> (?: [^\[\]\n] | \[\d+\] ){{0,300}}+ ) \] \( (?P<link> {_LINK_TARGET} ) \)
       | <? (?P<url> {_URL} ) >?
       | [\[【] \^? (?P<numbers> [1-9]\d{{0,2}} (?: [,，][ ]? [1-9]\d{{0,2}} )* ) [\]】]""",
    re.VERBOSE,
)
_REFERENCE = re.compile(rf"^[-* ]*+\[\^?(\d{{1,3}})\].{{0,300}}?({_URL})", re.MULTILINE)
# Sentences are found in a copy of the text in which each token is masked by a run of one of these.
_BLOCK, _CODE, _CITATION = "\0", "\1", "\2"
_TRAILING_CITATIONS = rf"(?:[ ]?[(（]?{_CITATION}++[)）]?){{0,9}}"
_SENTENCE = re.compile(
    rf"""{_BLOCK}+ | (?: \d+\.[ ] )? [^\s{_BLOCK}] [^\n{_BLOCK}]*? (?:
          (?<!\b[A-Z]) (?<!\b(?:Mr|Ms|Dr|St|No|vs|TP)) [.!?] ["'”’)*]{{0,3}} {_TRAILING_CITATIONS}
            (?= [ ]++[^a-z] | [ ]*+(?:\n|\Z) )
        | [。！？] [”」）*]{{0,3}} {_TRAILING_CITATIONS}
        | (?<=\S) (?= [^\S\n]*+ (?: [\n{_BLOCK}] | \Z ) ) )""",
    re.VERBOSE,
)
_LIST_MARK = re.compile(r"^(?:[-*+>#]+|\d+[.)]) +")
_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_ENDINGS = " .!?:;。！？：；|"


class Span(NamedTuple):
    """The model says that `text[start:end]` comes from `url`."""

    start: int
    end: int
    url: str
    title: str = ""


class Claim(NamedTuple):
    """A sentence, and the numbers of the sources that it cites."""

    text: str
    sources: tuple[int, ...]


@dataclass
class Cited:
    """A text with its marks. The model's `unknown` numbers stand for no page, and are shown as `[9?]`."""

    text: str = ""
    claims: list[Claim] = field(default_factory=list)
    sources: set[int] = field(default_factory=set)
    unknown: set[int] = field(default_factory=set)


def cite(text: str, spans: Sequence[Span], pages: Bibliography, legend: Mapping[int, str] | None = None) -> Cited:
    """`text`, cleaned, with its citations numbered by `pages`. `legend` holds the numbers the model was given."""
    tidy = clean(text)
    if tidy != text:
        cuts = sorted({0, *(span.start for span in spans), *(span.end for span in spans)})
        lengths = (len(clean(text[start:end])) for start, end in pairwise(cuts))
        moved = dict(zip(cuts, accumulate(lengths, initial=0), strict=True))
        spans = [span._replace(start=moved[span.start], end=moved[span.end]) for span in spans]
    legend = {int(number): url for number, url in _REFERENCE.findall(tidy)} | dict(legend or {})
    return _Numbering(tidy, pages, legend).run(spans)


class _Numbering:
    def __init__(self, text: str, pages: Bibliography, legend: Mapping[int, str]) -> None:
        self._text = text
        self._masked = _TOKEN.sub(_mask, text)
        self._sentences = [match.span() for match in _SENTENCE.finditer(self._masked)]
        self._pages = pages
        self._legend = legend
        self._cited = Cited()
        self._marked: dict[int, None] = {}  # The numbers written into the current sentence.

    def run(self, spans: Sequence[Span]) -> Cited:
        beginning = self._spans_by_sentence(spans)
        ending = defaultdict[int, list[int]](list)  # The sources whose spans end in each sentence.
        reach: dict[int, int] = {}  # The last sentence of each source that covers the current one.
        parts, position = [], 0
        for place, (start, end) in enumerate(self._sentences):
            self._marked = {}
            sentence = _TOKEN.sub(self._rewrite, self._text[start:end])
            reach = {number: last for number, last in reach.items() if last >= place}
            for span, last in beginning[place]:
                if number := self._pages.number(span.url, span.title):
                    reach[number] = max(last, reach.get(number, last))
                    ending[last].append(number)
            marks = self._marks(number for number in ending[place] if number not in self._marked)
            parts += [self._text[position:start], _with_marks(sentence, marks, is_code=self._masked[start] == _BLOCK)]
            sources = tuple(self._marked | reach)
            self._cited.sources.update(sources)
            if sources and self._says_something(start, end):
                self._cited.claims.append(Claim(_plain(self._text[start:end]), sources))
            position = end
        self._cited.text = "".join([*parts, self._text[position:]]).strip()
        return self._cited

    def _spans_by_sentence(self, spans: Sequence[Span]) -> defaultdict[int, list[tuple[Span, int]]]:
        """For each sentence, the spans whose first word is in it, and the sentence of their last word."""
        starts = [start for start, _ in self._sentences]
        beginning = defaultdict(list)
        for span in spans:
            words = _WORDS.search(self._text, span.start, span.end)
            ends = (words.start(), words.end() - 1) if words else (span.end - 1, span.end - 1)
            first, last = (max(0, bisect_right(starts, at) - 1) for at in ends)
            beginning[first].append((span, last))
        return beginning

    def _rewrite(self, token: re.Match[str]) -> str:
        if token["numbers"]:
            return self._renumber(token)
        label = token["label"] if re.search(r"[^\d\[\]^ ]", token["label"] or "") else ""
        url = token["link"] or token["url"]
        if not (url and (number := self._pages.number(url, label))):
            return token[0]
        if token["url"]:  # It may be the answer itself, so it stays.
            return token[0] if number in self._marked else f"{token[0]} {self._marks([number])}"
        return f"{label} {self._marks([number])}".lstrip()

    def _renumber(self, token: re.Match[str]) -> str:
        own = [int(number) for number in re.findall(r"\d+", token["numbers"])]
        known = [self._pages.number(self._legend.get(number, "")) for number in own]
        if not self._legend and (_is_subscript(token) or len(own) > 1):  # Such as sys.argv[1] or [1, 2, 3].
            return token[0]
        self._cited.unknown.update(number for number, ours in zip(own, known, strict=True) if not ours)
        return "".join(self._marks([ours]) or f"[{number}?]" for number, ours in zip(own, known, strict=True))

    def _marks(self, numbers: Iterable[int | None]) -> str:
        distinct = [number for number in dict.fromkeys(numbers) if number]
        self._marked |= dict.fromkeys(distinct)
        return "".join(f"[{number}]" for number in distinct)

    def _says_something(self, start: int, end: int) -> bool:
        """False for code, and for an entry in the model's own list of sources."""
        rest = re.sub(r"^\w+[:：]", "", _LIST_MARK.sub("", self._masked[start:end]))
        return bool(re.search(r"\w", rest)) and not _REFERENCE.match(self._text[start:end])


def _mask(token: re.Match[str]) -> str:
    return (_BLOCK if token["block"] else _CODE if token["code"] else _CITATION) * len(token[0])


def _is_subscript(token: re.Match[str]) -> bool:
    """Whether the brackets belong to a name. After a plain word that ends a sentence, they are a citation."""
    name = re.search(r"[A-Za-z_][\w.]*$", token.string[max(0, token.start() - 40) : token.start()], re.ASCII)
    ends_sentence = re.fullmatch(r"(?:\[\d+\])*\W*", token.string[token.end() : token.end() + 40])
    return name is not None and not (name[0].isalpha() and ends_sentence)


def _with_marks(sentence: str, marks: str, *, is_code: bool) -> str:
    if not marks:
        return sentence
    if is_code:
        return f"{sentence}\n{marks}"
    body = sentence.rstrip(_ENDINGS)
    return f"{body} {marks}{sentence[len(body) :]}"


def _plain(sentence: str) -> str:
    """`sentence` without its citations and its list mark."""

    def words_of(token: re.Match[str]) -> str:
        label = token["label"] or ""
        return token["code"] or ("" if label.strip("[]^").isdecimal() else label)

    return re.sub(r" (?=[.,;:!?。，](?!\w))", "", one_line(_TOKEN.sub(words_of, _LIST_MARK.sub("", sentence))))
