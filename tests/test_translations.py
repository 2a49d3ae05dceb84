import re
from collections import Counter

import pytest
from babel.messages.pofile import read_po

from hopfield_lab.webapp.web import i18n
from tests.catalogue import ROOT, missing, source_texts

translated = pytest.mark.parametrize("language", i18n.LANGUAGES[1:])


def entries(language):
    for path in (i18n.LOCALE / language).glob("*.po"):
        with path.open("rb") as file:
            yield from (entry for entry in read_po(file) if entry.id)


def forms(text):
    return [text] if isinstance(text, str) else text


@translated
def test_nothing_is_missing(language):
    assert missing(language) == {}


def test_the_extractor_sees_every_text_in_the_scripts():
    """Babel can lose its place after a nested template string, and then skips texts silently."""
    extracted = {forms(text)[0] for text in source_texts()}
    for script in (ROOT / "static" / "js").rglob("*.js"):
        texts = re.findall(r'\b(?:_|ngettext)\(\s*"([^"]+)"', script.read_text("utf-8"))
        assert set(texts) <= extracted, script


@translated
def test_nothing_is_unused_or_translated_twice(language):
    counts = Counter(entry.id for entry in entries(language))
    assert [text for text in counts if text not in source_texts()] == []
    assert [text for text, count in counts.items() if count > 1] == []


@translated
def test_placeholders_match(language):
    def names(text):
        return set(re.findall(r"\{(\w+)\}", text))

    for entry in entries(language):
        wanted = names(forms(entry.id)[-1])
        assert names(forms(entry.string)[-1]) == wanted, entry.id
        assert all(form and names(form) <= wanted for form in forms(entry.string)), entry.id


def test_romanian_has_its_own_letters_plurals_and_commas():
    assert not any(re.search("[şţŞŢ]", "".join(entry.string)) for entry in entries("ro"))
    one, many = "“{name}” with {n} wrong cell", "“{name}” with {n} wrong cells"
    said = [i18n.translate_plural(one, many, n, "ro", name="3") for n in (1, 19, 20, 101)]
    assert [text.removeprefix("„3” cu ") for text in said] == [
        "o celulă greșită",
        "19 celule greșite",
        "20 de celule greșite",
        "101 celule greșite",
    ]
    assert i18n.translate("sweep {sweep}", "ro", sweep=0.5) == "parcurgerea 0,5"
