"""Importing files. The server keeps no upload: the page sends it once to look, and once to keep."""

from collections.abc import Callable
from dataclasses import replace
from typing import IO, Annotated, Any, Literal, TypeVar

import msgspec
from flask import Blueprint, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats import MAX_BYTES
from hopfield_lab.core.formats.blocks import MEGABYTE
from hopfield_lab.core.patterns import MAX_PATTERNS, PatternSet
from hopfield_lab.webapp.features.patterns import jobs
from hopfield_lab.webapp.features.patterns.editing import (
    Index,
    Memory,
    SetEdit,
    Shape,
    appended,
    edit_set,
    memories_of,
)
from hopfield_lab.webapp.features.patterns.own_sets import tidy_title
from hopfield_lab.webapp.runs.recipe import Indices, Name
from hopfield_lab.webapp.server import event_loop, workers
from hopfield_lab.webapp.server.threads import Turns
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web.i18n import gettext
from hopfield_lab.webapp.web.messages import Message, Payload, parse

T = TypeVar("T")

blueprint = Blueprint("imports", __name__)

FORM_BYTES = MEGABYTE
"""Room for the form around the files."""
_in_memory = Turns(2)


class Options(Message, frozen=True):
    """As `readings` takes them."""

    grid: Shape | None = None
    shape: Name | None = None
    fit: Name | None = None
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    invert: bool = False


class Choice(SetEdit, frozen=True, kw_only=True):
    """Which reading to keep, and where."""

    reading: Index = 0
    into: Literal["new", "memories", "cues"] = "new"
    cues: Indices | None = None
    """Its patterns that are not to be stored. With None, those that the file marks."""


class Import(SetEdit, frozen=True, kw_only=True):
    found: PatternSet
    cues: Indices
    into: str

    def apply(self, memories: list[Memory], shape: Shape) -> list[Memory]:
        more = memories_of(self.found, self.cues)
        if self.into == "new":
            return more
        if self.found.shape != shape:
            raise InputError("These patterns have another grid, so they can only start a new set.")
        if self.into == "cues":
            more = [replace(each, stored=False) for each in more]
        # The first new pattern goes on the grid.
        before = [replace(each, is_start=False) for each in memories]
        return appended(before, [replace(more[0], is_start=True), *more[1:]])


class YieldingStream:
    """Lets others run between reads. A fast upload would otherwise hold up the whole server."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        event_loop.sleep()
        return self._stream.read(size)


@blueprint.before_request
def allow_files() -> None:
    if (request.content_length or 0) > MAX_BYTES + FORM_BYTES:
        raise InputError(
            "The files may be up to {most} MB together.",
            code="too_large",
            most=MAX_BYTES // MEGABYTE,
        )
    request.max_content_length = MAX_BYTES + FORM_BYTES
    request.max_form_parts = 2 * MAX_PATTERNS
    request.environ["wsgi.input"] = YieldingStream(request.environ["wsgi.input"])


@blueprint.post("/import/readings")
def list_readings() -> Payload:
    previews = _on_upload(jobs.previews)
    for each in previews:
        each["label"] = gettext(each["label"], rows=each["rows"], cols=each["cols"])
        each["title"] = tidy_title(each["title"])
    return {"ok": True, "readings": previews}


@blueprint.post("/import")
def keep() -> Payload:
    choice = _field("choice", Choice)
    found, about = _on_upload(jobs.chosen_reading, choice.reading)
    cues = about.off if choice.cues is None else choice.cues
    edit = Import(
        patterns=choice.patterns, off=choice.off, found=found, cues=cues, into=choice.into
    )
    setup = edit_set(current_hub(), edit)
    if choice.into == "new":
        training = {"rule": about.rule, "degree": about.degree}
        setup |= {name: value for name, value in training.items() if value}
    return {"ok": True, "setup": setup, "title": tidy_title(about.title)}


def _field(name: str, kind: type[T]) -> T:
    try:
        return parse(msgspec.json.decode(request.form.get(name, "{}")), kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError("The field {field} is cut short or damaged.", field=name) from error


def _on_upload(job: Callable[..., T], *more: Any) -> T:
    options = msgspec.structs.asdict(_field("options", Options))
    uploads = request.files.getlist("files")
    # Until its turn, a large upload waits on disk.
    with _in_memory.take():
        files = event_loop.off_loop(
            lambda: [(each.filename or "", each.read()) for each in uploads]
        )
        return workers.run(job, files, options, *more)
