"""Nicknames and team names: what one may hold, and when two look alike."""

import hashlib
import unicodedata
from collections import defaultdict
from functools import cache

import regex
from django.core.exceptions import ValidationError

MAX_CHARACTERS = 30
MAX_CODE_POINTS = 150

# The two named ones are blanks that Unicode files as symbols.
_UNSEEN = (
    r"\p{Default_Ignorable_Code_Point}\p{Cc}\p{Bidi_Control}\uFFF9-\uFFFC"
    r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}"
)
_INVISIBLE = regex.compile(rf"[\s{_UNSEEN}]")
# Some invisible characters shape the visible one before them.
_SHAPING_OR_STRAY = regex.compile(
    rf"""
    (?P<shaping>
        \N{{WAVING BLACK FLAG}} [\U000E0061-\U000E007A]{{5}} \N{{CANCEL TAG}}  # as Scotland's
      | [^\s{_UNSEEN}\p{{ASCII}}] \p{{Variation_Selector}}? [\p{{Join_Control}}\u180E]?
      | [0-9\#*] \uFE0F  # a keycap
    )
    | [{_UNSEEN}]
    """,
    regex.VERBOSE,
)
_MARKS_ON_NOTHING = regex.compile(r"(?<!\S)[\p{M}\p{Join_Control}]+")
# Burmese puts six marks on a letter, and Hebrew and Tibetan stack four.
_TOWER = regex.compile(r"\p{M}{7}|[\p{Mn}\p{Me}]{5}")
_UNDRAWABLE = regex.compile(r"[\p{Private_Use}\p{Surrogate}\p{Noncharacter_Code_Point}]")
_CHARACTER = regex.compile(r"\X")
_LATIN = regex.compile(r"\p{Latin}")
_THAI_CONSONANT = regex.compile(r"[\u0E01-\u0E2E]")


def clean_name(typed: str) -> str:
    """The name as it is stored and shown. It is plain text, which a page must still escape."""
    name = _SHAPING_OR_STRAY.sub(r"\g<shaping>", regex.sub(r"\s", " ", typed))
    name = unicodedata.normalize("NFC", " ".join(_MARKS_ON_NOTHING.sub("", name).split()))
    if not name:
        raise ValidationError("That name has nothing to see. Type a letter, digit or emoji.")
    if _UNDRAWABLE.search(name):
        raise ValidationError("That name has a symbol that other devices cannot show. Remove it.")
    if _TOWER.search(_INVISIBLE.sub("", name)):
        raise ValidationError("That name piles too many marks on one letter. Use fewer accents.")
    if len(name) > MAX_CODE_POINTS:
        raise ValidationError("That name is too long to store. Shorten it, or use fewer emoji.")
    if (length := len(_CHARACTER.findall(name))) > MAX_CHARACTERS:
        raise ValidationError(f"That name has {length} characters. Shorten it to {MAX_CHARACTERS}.")
    return name


def look_alike_key(name: str) -> str:
    """Equal for names that look alike. A digest, since one character can unfold into eighteen."""
    outline = "".join(_outline(_INVISIBLE.sub("", word)) for word in name.split())
    return hashlib.sha256(outline.encode(errors="surrogatepass")).hexdigest()


def _outline(word: str) -> str:
    # Greek's small nu looks like v and its capital like N. To honour both would make Ava into Ana,
    # so looks come first among Latin letters, and case comes first elsewhere.
    if _LATIN.search(unicodedata.normalize("NFKD", word)):
        word = "".join(map(_as_ascii, unicodedata.normalize("NFD", word)))
    capitals = _skeleton(unicodedata.normalize("NFKD", word).upper())
    # Twice, since some capitals' prototypes are small letters, and only a small m looks like rn.
    small = _skeleton(capitals.upper()).casefold().replace("m", "rn")
    # By now every i is an l, on which a dot above hides.
    return _INVISIBLE.sub("", small).replace("l\N{COMBINING DOT ABOVE}", "l")


def _as_ascii(character: str) -> str:
    look = _skeleton(character)
    return look if look.isascii() else character


def _skeleton(text: str) -> str:
    """As in Unicode's Technical Standard 39."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """For each character that can be mistaken, the text that stands for all of its kind."""
    from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

    # The library lists each pair both ways, and wraps right-to-left text in direction marks.
    alike: dict[str, set[str]] = defaultdict(set)
    for text, others in confusables_data.items():
        alike[text.strip("\u200e")] |= {other["c"].strip("\u200e") for other in others}

    def centrality(text: str) -> tuple[int, int, str]:
        return len(alike[text]), len(text), text

    return {
        ord(text): max(text, *others, key=centrality)
        for text, others in alike.items()
        # Unicode pairs Thai consonants that readers tell apart as easily as b and d.
        if len(text) == 1 and not _THAI_CONSONANT.match(text)
    }
