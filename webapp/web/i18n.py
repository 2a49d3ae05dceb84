"""Translation. English is the source; each folder in locale/ adds a language.

Python, Jinja and JavaScript share the catalogue, and all use {name} placeholders.
"""

from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from flask import Flask, Response, g, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.web.cookies import set_cookie
from hopfield_lab.webapp.web.field_errors import Label

LOCALE = Path(__file__).parents[1] / "locale"
LANGUAGES = ["en", *sorted(folder.name for folder in LOCALE.iterdir() if folder.is_dir())]
COOKIE = "lang"
PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")

Catalogue = dict[str, str | list[str]]


@cache
def catalogue(language: str) -> Catalogue:
    """English text to its translation, or to its plural forms."""
    merged: Catalogue = {}
    for path in sorted((LOCALE / language).glob("*.po")):
        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id and entry.string:
                    key = entry.id if isinstance(entry.id, str) else entry.id[0]
                    text = entry.string
                    merged[key] = text if isinstance(text, str) else list(text)
    return merged


def translate(text: str, language: str, /, **values: object) -> str:
    found = catalogue(language).get(text, text)
    return _fill(found if isinstance(found, str) else found[0], language, values)


def translate_plural(one: str, many: str, n: int, language: str, /, **values: object) -> str:
    """The form for `n`, which fills the placeholder {n}."""
    forms = catalogue(language).get(one)
    if not isinstance(forms, list):
        return _fill(one if n == 1 else many, language, {"n": n, **values})
    rule = Locale.parse(language).plural_form
    categories = [each for each in PLURAL_ORDER if each in rule.tags or each == "other"]
    # A .po file may have fewer forms than CLDR, which gives French one for millions.
    form = forms[min(categories.index(rule(n)), len(forms) - 1)]
    return _fill(form, language, {"n": n, **values})


def _fill(text: str, language: str, values: dict[str, object]) -> str:
    if not values:
        return text
    written = {
        name: format_decimal(value, "0.######", language) if isinstance(value, float) else value
        for name, value in values.items()
    }
    return text.format(**written)


def explain(error: InputError, language: str) -> str:
    values = {
        name: translate(value, language) if isinstance(value, Label) else value
        for name, value in error.values.items()
    }
    return translate(error.template, language, **values)


def request_language() -> str:
    if "language" not in g:
        g.language = _choose_language()
    language: str = g.language
    return language


def _choose_language() -> str:
    for choice in (request.args.get("lang"), request.cookies.get(COOKIE)):
        if choice in LANGUAGES:
            return choice
    for wanted in request.accept_languages.values():
        if (base := wanted.partition("-")[0].lower()) in LANGUAGES:
            return base
    return "en"


def gettext(text: str, /, **values: object) -> str:
    """Translate for the present HTTP request."""
    return translate(text, request_language(), **values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    return translate_plural(one, many, n, request_language(), **values)


def register(app: Flask) -> None:
    names = {code: Locale.parse(code).get_display_name() for code in LANGUAGES}
    helpers: dict[str, Any] = {"_": gettext, "ngettext": ngettext, "languages": names}
    app.jinja_env.globals.update(helpers, language=request_language, translate=translate)

    @app.after_request
    def remember_choice(response: Response) -> Response:
        chosen = request.args.get("lang")
        if chosen in LANGUAGES and chosen != request.cookies.get(COOKIE):
            set_cookie(response, COOKIE, chosen)
        return response
