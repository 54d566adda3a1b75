"""What differs between scripts: which have spaces, how much a character says, and where a word ends."""

import re
import unicodedata

type Script = tuple[tuple[int, int], ...]
"""Ranges of code points, with both ends."""

HAN: Script = (0x3005, 0x3007), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)
HIRAGANA: Script = ((0x3041, 0x309F),)
KATAKANA: Script = (0x30A0, 0x30FF), (0xFF66, 0xFF9F)
HANGUL: Script = ((0xAC00, 0xD7AF),)
TIBETAN: Script = ((0x0F00, 0x0FFF),)
SOUTH_EAST_ASIAN: Script = (0x0E01, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF)  # Thai and Lao, Burmese, Khmer

UNSPACED_SCRIPTS = HAN + HIRAGANA + KATAKANA + SOUTH_EAST_ASIAN
"""Nothing shows where a word ends. Tibetan has no spaces either, but it marks the end of each syllable."""

WIDE_SCRIPTS = HAN + HIRAGANA + KATAKANA + HANGUL
# Chinese, Japanese and Korean translations run to about a third of the characters of their English source.
WIDE_LETTER = 3

JOIN_CONTROLS = "\u200c\u200d"  # they shape the letters within a word, as in Persian


def letter_of(script: Script) -> str:
    """A pattern for one character."""
    return f"[{''.join(f'{chr(first)}-{chr(last)}' for first, last in script)}]"


_WIDE = re.compile(letter_of(WIDE_SCRIPTS))
_NO_ENDING = re.compile(letter_of(UNSPACED_SCRIPTS + HANGUL + TIBETAN))


def latin_length(text: str) -> int:
    """About how many characters the same text would take in an alphabet."""
    return len(text) if text.isascii() else len(text) + (WIDE_LETTER - 1) * len(_WIDE.findall(text))


def word_ending(text: str, start: int) -> str:
    """The letters from here on that inflect a word: no capitals, and none in a script where they are the next word."""
    if text[start : start + 1] < "a":  # a space or a mark of punctuation follows most words
        return ""
    end = start
    while end < len(text) and (
        unicodedata.category(text[end]) in ("Ll", "Lo", "Mn", "Mc") or text[end] in JOIN_CONTROLS
    ):
        if _NO_ENDING.match(text, end):
            break
        end += 1
    return text[start:end].rstrip(JOIN_CONTROLS)
