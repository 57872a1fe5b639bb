"""Warn of a text in a language other than English.

A statistical identifier must name some language, and takes terse English notes for another one.
"""

import re
import unicodedata

_WORDS = {
    "English": "the of and to in was were is are that with for on at by from had has have he she "
    "it they this not but after before will been his her which said a an as no",
    "German": "der die das und ist nicht ein eine einen mit von zu dem den auf für wurde wurden "
    "sich im nach auch am sie bei über sind des",
    "French": "le la les des du de et est une un dans que qui pour sur pas au aux été ont avec "
    "après il elle sont ce",
    "Spanish": "el la los las de del y que en un una por para con se fue su al es después más lo",
    "Italian": "il la le di del della che e è un una per con non sono nel dopo gli ha stato si",
    "Portuguese": "o os de do da dos das que e em um uma para com não foi na por se após ao",
    "Dutch": "de het een en van dat op te zijn met voor niet werd werden aan na door naar bij",
    "a Nordic language": "och og att det som på är er av af för til till med inte ikke blev efter",
    "Polish": "w z na się nie że do po jest przez od oraz został była był",
    "Finnish": "ja oli ei että hän mutta kun ovat myös jälkeen olivat sekä",
    "Turkish": "ve bir bu için ile sonra olarak daha çok da de ancak",
    "Indonesian": "yang dan di dengan untuk dari pada ini itu tidak setelah akan dalam",
}
_COMMON = {language: frozenset(words.split()) for language, words in _WORDS.items()}
_SAMPLE = 6_000


def language_note(text: str) -> str | None:
    """Return a warning, but only on evidence of another language: terse notes are English too."""
    middle = max(len(text) // 2, _SAMPLE)
    words = re.findall(r"[^\W\d_]+", f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}")
    letters = "".join(words)
    marked = [letter for letter in letters if not letter.isascii()]
    other_script = sum("LATIN" not in unicodedata.name(letter, "") for letter in marked)
    # Capitals are left out, as clinical abbreviations such as LE and DES spell foreign words.
    lower = [word.lower() for word in words if not word.isupper() or letters.isupper()]
    hits = {name: [word for word in lower if word in common] for name, common in _COMMON.items()}
    english = len(hits.pop("English"))
    likeliest = max(hits.values(), key=len)
    foreign = (
        other_script > max(len(letters) / 2, 3)
        or (len(set(likeliest)) >= 3 and len(likeliest) > max(2 * english, len(words) / 10))
        or (len(words) >= 12 and english <= len(words) / 25 and len(marked) > len(letters) / 25)
    )
    if not foreign:
        return None
    return "This text does not look like English. The models read English only, so expect errors."
