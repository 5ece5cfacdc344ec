"""Recognising a page that stands in front of the content: a bot check, or a shell for scripts to fill."""

import re
from collections.abc import Sequence
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from websearch_core.reading.html.blocks import Block

Obstacle = Literal["script_shell", "bot_wall"]

# An article about bot checks quotes their words, but says much more than a check does.
_LONGEST_WALL = 1_200
_LONGEST_SHELL = 200
_WALL_TITLE = re.compile(
    r"(?:just a moment|one moment, please|attention required|access denied|access to this page has been denied|"
    r"pardon our interruption|are you a (?:robot|human)|robot or human|robot check|security check(?:point)?|"
    r"human verification|verify you are (?:a )?human|client challenge|ddos-guard|making sure you.re not a bot|"
    r"checking your browser|captcha|请稍候|安全验证|百度安全验证|人机验证|访问验证|chờ một chút)\W*(?:[|-] .*)?",
    re.IGNORECASE,
)
_WALL_WORDS = re.compile(
    r"(?:verify|verifying|confirm|prove|make sure)(?: that)? you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)|"
    r"checking (?:your browser|if the site connection)|enable javascript and cookies to continue|"
    r"unusual traffic from your|press (?:&|and) hold|incapsula incident id|disable any ad blocker|"
    r"complete the security check|(?:请|后即可)完成.{0,4}验证|完成验证后|xác minh bạn (?:là con người|không phải)",
    re.IGNORECASE,
)
_WALL_PARTS = (
    "#challenge-form, #challenge-running, #challenge-error-text, #cf-challenge-running, #px-captcha, "
    "#anubis_challenge, iframe[src*='captcha-delivery.com'], script[src*='captcha-delivery.com'], "
    "iframe[src*=_Incapsula_Resource], form[action*=validateCaptcha]"
)
_ROOTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #swagger-ui, app-root, [data-reactroot]"
_PLACEHOLDER = re.compile(r"(?:loading|please wait|加载中|正在加载|đang tải)\W*", re.IGNORECASE)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|without|turn on|启用|开启|bật) ?javascript|"
    r"javascript (?:is |must be )?(?:disabled|required|enabled)",
    re.IGNORECASE,
)


def find_obstacle(tree: LexborHTMLParser, title: str, blocks: Sequence[Block]) -> Obstacle | None:
    """What stands in the way on a page whose visible text is `blocks`, or None for an ordinary page."""
    if sum(len(block.text) for block in blocks) > _LONGEST_WALL:
        return None
    text = " ".join(block.text for block in blocks)
    titled, worded = _WALL_TITLE.fullmatch(title), _WALL_WORDS.search(text)
    is_article = tree.css_first("article p") is not None
    if tree.css_first(_WALL_PARTS) or (titled and worded):
        return "bot_wall"
    if (titled or worded) and len(text) < _LONGEST_WALL / 3 and not is_article:
        return "bot_wall"
    if not tree.css_first("script"):
        return None
    said = [block.text for block in blocks if block.link_share < 0.5 and not _is_placeholder(block)]
    if not any(said) and sum(block.link_share >= 0.5 for block in blocks) < 3:
        return "script_shell"
    empty_root = any(not root.text(strip=True) for root in tree.css(_ROOTS)[:3])
    return "script_shell" if empty_root and sum(map(len, said)) < _LONGEST_SHELL else None


def _is_placeholder(block: Block) -> bool:
    if _PLACEHOLDER.fullmatch(block.text) or _ASKS_FOR_SCRIPTS.search(block.text):
        return True
    return "noscript" in (block.box.tag, block.box.parent and block.box.parent.tag) and len(block.text) < _LONGEST_SHELL
