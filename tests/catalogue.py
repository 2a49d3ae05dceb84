"""Every text that needs translating. `python -m tests.catalogue` lists those that lack it."""

import json
from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir

from hopfield_lab.webapp.web import i18n

ROOT = Path(__file__).parents[1]
KEYWORDS = {
    **dict.fromkeys(["_", "N_", "gettext", "translate", "InputError"]),
    "ngettext": (1, 2),
    "translate_plural": (1, 2),
}
SOURCES = [
    ("core", "**.py", "python", {}),
    ("webapp", "**.py", "python", {}),
    ("templates", "**.html", "jinja2", {"silent": "false"}),
    ("static/js", "**.js", "javascript", {"parse_template_string": True}),
]


@cache
def source_texts():
    """Each text, or pair of singular and plural, and the file in which it first stands."""
    texts = {}
    for folder, pattern, method, options in SOURCES:
        found = extract_from_dir(ROOT / folder, [(pattern, method)], {pattern: options}, KEYWORDS)
        for file, _, text, *_ in found:
            texts.setdefault(text, f"{folder}/{file}")
    return texts


def missing(language):
    known = i18n.catalogue(language)
    return {
        text: file
        for text, file in source_texts().items()
        if (text if isinstance(text, str) else text[0]) not in known
    }


if __name__ == "__main__":
    for language in i18n.LANGUAGES[1:]:
        for text, file in missing(language).items():
            print(language, file, json.dumps(text, ensure_ascii=False))
