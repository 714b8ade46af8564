"""Which legacy encoding a text was saved in."""

import re
from collections.abc import Sequence
from itertools import pairwise

import charset_normalizer

# charset-normalizer needs running text to tell Latin code pages apart, and a survey may have only a few accented
# words. For those, the letters of one language are the better test. Earlier pages win.
_WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "àèéìòù", "áàâãçéêíóôõú", "åäæöøé", "àçéèíïóòúü", "äöõüšž")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľňóôšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("âçğıİîöşûü",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac_roman": _WESTERN,
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950"]
_PUNCTUATION = "‘’‚“”„«»–—…•·€£°§©®™½¼×¡¿ªº´\u00a0"
_SIGN_IN_WORD = re.compile(r"[^\W\d][“”„‚«»£°§©®™½¼¡¿ªº][^\W\d]")


def guess_code_page(pieces: Sequence[bytes]) -> str | None:
    """`pieces` are the distinct cells that are not ASCII."""
    sample = b"\n".join(pieces)
    # In Latin text accented letters are few, and stand among plain ones.
    in_long_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    is_latin = in_long_runs * 3 < len(re.findall(rb"[\x80-\xff]", sample))
    if is_latin:
        for page, alphabets in _ALPHABETS.items():
            if _is_one_language(sample.decode(page, "replace"), alphabets):
                return page
        if not re.search(rb"[\x81\x8d\x8f\x90\x9d]", sample):  # the bytes that cp1252 lacks
            return "cp1252"
    # Repeated, since a very short sample is not judged on its language.
    best = charset_normalizer.from_bytes(
        (sample + b"\n") * (1 + 512 // len(sample)), cp_isolation=_OTHER_SCRIPTS
    ).best()
    return best.encoding if best else None


def _is_one_language(text: str, alphabets: Sequence[str]) -> bool:
    letters = {character for character in set(text) if not character.isascii() and character not in _PUNCTUATION}
    capital_in_word = any(a.islower() and b.isupper() and b in letters for a, b in pairwise(text))
    if capital_in_word or _SIGN_IN_WORD.search(text):
        return False
    return any(letters <= set(alphabet + alphabet.upper()) for alphabet in alphabets)
