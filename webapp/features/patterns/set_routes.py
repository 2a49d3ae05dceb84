"""Listing, saving and deleting one's own sets. Every request is safe to repeat."""

import dataclasses
import re
from collections.abc import Callable
from typing import Annotated, TypeVar

from flask import Blueprint, request
from msgspec import Meta
from msgspec.structs import replace
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.rules import check_rule
from hopfield_lab.webapp.features.patterns import own_sets
from hopfield_lab.webapp.features.patterns.own_sets import Content, cue_only, tidy_title
from hopfield_lab.webapp.roster.owners import GUEST, owner_of
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.pattern_store import SET_ID, store_set
from hopfield_lab.webapp.web.browser import digest, request_browser
from hopfield_lab.webapp.web.messages import Message, Payload, parse

T = TypeVar("T")

RANDOM_ID = r"\A[0-9a-f]{32}\Z"

blueprint = Blueprint("sets", __name__, url_prefix="/sets")


class Write(Message, frozen=True):
    replaces: Annotated[int, Meta(ge=0, lt=2**30)]


class Save(Write, frozen=True):
    content: Content
    request: Annotated[str, Meta(pattern=RANDOM_ID)]


class BrowsersSet(Content, frozen=True, kw_only=True):
    """An entry of the list that release 0.1 kept in the browser."""

    earlier: Annotated[tuple[str, ...], Meta(max_length=100)] = ()


@blueprint.url_value_preprocessor
def check_id(endpoint: str | None, values: dict[str, str] | None) -> None:
    if values and not re.match(RANDOM_ID, values["set_id"]):
        raise InputError("A set’s id is 32 hexadecimal digits.")


@blueprint.get("")
def listing() -> Payload:
    return {"sets": current_hub().db.read(_as_owner(own_sets.list_sets))}


@blueprint.get("/<set_id>/history")
def history(set_id: str) -> Payload:
    return {"versions": current_hub().db.read(_as_owner(own_sets.history, set_id))}


@blueprint.post("/<set_id>")
def save(set_id: str) -> Payload:
    asked = parse(request.get_json(), Save)
    work = _as_owner(own_sets.save, set_id, asked.replaces, _checked(asked.content), asked.request)
    return {"set": quota.write(current_hub().db, work)}


@blueprint.post("/<set_id>/delete")
def delete(set_id: str) -> Payload:
    asked = parse(request.get_json(), Write)
    current_hub().db.write(_as_owner(own_sets.remove, set_id, asked.replaces))
    return {}


@blueprint.post("/carry-over")
def carry_over() -> Payload:
    entry = parse(request.get_json(), BrowsersSet)
    newest = _checked(Content(title=entry.title, patterns=entry.patterns, off=entry.off))
    earlier = [_checked(Content(title=newest.title, patterns=each)) for each in entry.earlier]
    # The list was open to all who used the browser, so the sets stay the browser's.
    guest = dataclasses.replace(request_browser(), person=GUEST)
    # Two tabs that send the same entry arrive at the same id.
    set_id = digest(f"{guest.guest} {entry.patterns}")[:32]

    def work(session: Session) -> Payload:
        return own_sets.carry_over(session, owner_of(session, guest), set_id, [*earlier, newest])

    return {"set": quota.write(current_hub().db, work)}


def _as_owner(work: Callable[..., T], *arguments: object) -> Callable[[Session], T]:
    """`work` for the database's thread, which cannot see the request."""
    browser = request_browser()
    return lambda session: work(session, owner_of(session, browser), *arguments)


def _checked(content: Content) -> Content:
    """Only what the lab can open is kept. A preset is copied, so that it stays a preset."""
    hub = current_hub()
    if not (title := tidy_title(content.title)):
        raise InputError("Give the set a title.")
    check_rule("hebb" if content.rule is None else content.rule, False, content.degree)
    patterns = hub.networks.pattern_set(content.patterns)
    off = cue_only(patterns, content.off)
    stored = content.patterns if SET_ID.fullmatch(content.patterns) else store_set(hub.db, patterns)
    return replace(content, title=title, patterns=stored, off=off)
