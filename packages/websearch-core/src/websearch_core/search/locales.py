"""From a language as people write it to the language and country that providers are asked for."""

import re
from typing import NamedTuple


class Locale(NamedTuple):
    lang: str
    country: str | None = None


# The code, its usual country, and other names for it. English has no one country.
_LANGUAGES = """
en -  english eng
zh CN chinese cn 中文 汉语 简体中文 mandarin
vi VN vietnamese vn vie tiếng-việt tieng-viet
ja JP japanese jp 日本語
ko KR korean kr 한국어
th TH thai
fr FR french français
de DE german deutsch
es ES spanish español
ru RU russian русский
pt BR portuguese português
it IT italian italiano
nl NL dutch
pl PL polish
tr TR turkish
uk UA ukrainian
id ID indonesian
ms MY malay
hi IN hindi
bn BD bengali
ta IN tamil
ar SA arabic
fa IR persian
he IL hebrew
el GR greek
sv SE swedish
da DK danish
no NO norwegian nb
fi FI finnish
cs CZ czech
sk SK slovak
hu HU hungarian
ro RO romanian
bg BG bulgarian
hr HR croatian
sr RS serbian
ca ES catalan
"""
_BY_NAME = {
    name: Locale(code, None if country == "-" else country)
    for code, country, *names in map(str.split, _LANGUAGES.strip().splitlines())
    for name in (code, *names)
} | dict.fromkeys(("zh-hant", "繁體中文", "traditional-chinese"), Locale("zh", "TW"))


def locale_of(name: str) -> Locale | None:
    """Understands `vi`, `vi-VN`, `zh_Hant_HK`, `en_US.UTF-8`, `Vietnamese` and the like."""
    parts = re.split(r"[-_ ]+", name.lower().partition(".")[0])
    if whole := _BY_NAME.get("-".join(parts)):
        return whole
    if not (base := _BY_NAME.get(parts[0]) or _BY_NAME.get(parts[-1])):
        return None
    countries = [part.upper() for part in parts[1:] if re.fullmatch("[a-z]{2}", part) and parts[0] == base.lang]
    return Locale(base.lang, countries[0].replace("UK", "GB")) if countries else base
