"""Downloads of a run's patterns, weights and flips. Each takes the run's recipe."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, request

from hopfield_lab.core.errors import check_choice
from hopfield_lab.core.formats import (
    PATTERN_FORMATS,
    WEIGHT_FORMATS,
    About,
    write_flips,
    write_gif,
    write_patterns,
)
from hopfield_lab.core.rules import check_rule
from hopfield_lab.webapp.features.patterns import jobs, whole_runs
from hopfield_lab.webapp.features.patterns.own_sets import cue_only, tidy_title
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server import event_loop, workers
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import Turns, in_turn
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web.messages import parse
from hopfield_lab.webapp.web.responses import decimal_comma, download

blueprint = Blueprint("exports", __name__, url_prefix="/export")

RUN_FORMATS = {"csv": "text/csv", "gif": "image/gif"}
CHUNK_BYTES = 262_144

# A worker needs 400 MB for the largest matrix.
_weights_turn = Turns(1)


class TitledRecipe(Recipe, frozen=True, kw_only=True):
    title: str = ""


@blueprint.post("/patterns/<format>")
def patterns(format: str) -> Response:
    writer = PATTERN_FORMATS[check_choice("format", format, PATTERN_FORMATS)]
    asked = parse(request.get_json(), TitledRecipe)
    setup = asked.setup
    found = current_hub().networks.pattern_set(setup.patterns)
    degree = setup.degree if check_rule(setup.rule, False, setup.degree).takes_degree else None
    about = About(tidy_title(asked.title), setup.rule, degree, cue_only(found, setup.off))
    write = partial(write_patterns, decimal_comma=decimal_comma())
    content = workers.run(write, found, format, about)
    return download(content, "patterns" + writer.suffix, writer.media_type)


@blueprint.post("/weights/<format>")
def weights(format: str) -> Response:
    writer = WEIGHT_FORMATS[check_choice("format", format, WEIGHT_FORMATS)]
    setup = _recipe().setup
    model = current_hub().networks.get(setup)
    fields = ("rule", "threshold", "self_connections", "degree")
    training = {name: getattr(setup, name) for name in fields}
    cells = model.patterns.cells[model.stored]

    def chunks() -> Iterator[bytes]:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "weights"
            with _weights_turn.take():
                workers.run(jobs.save_weights, path, format, cells, training, timeout=180)
            with path.open("rb") as file:
                yield b""
                while chunk := event_loop.off_loop(file.read, CHUNK_BYTES):
                    yield chunk

    content = chunks()
    next(content)  # writes the file now, so that a refusal comes before the headers
    return download(content, "weights" + writer.suffix, writer.media_type)


@blueprint.post("/run/<format>")
def run(format: str) -> Response:
    """The whole run, even if it has not been watched to its end. A hot one, as far as it got."""
    media_type = RUN_FORMATS[check_choice("format", format, RUN_FORMATS)]
    asked = _recipe()
    recipe = Recipe(setup=asked.setup, edits=asked.edits, time=asked.time)
    timeline = Timeline.replay(current_hub().networks.get(recipe.setup), recipe, give_way)
    dynamics = timeline.run.dynamics
    if not (timeline.flips and dynamics.temperature and not dynamics.cool_down):
        timeline.play_out(give_way)
    log, by_hand = in_turn(whole_runs.changes, timeline)
    cue = timeline.log_start.reshape(timeline.model.patterns.shape)
    if format == "csv":
        write = partial(write_flips, first=timeline.flips_before + 1, decimal_comma=decimal_comma())
        content = workers.run(write, cue, log, by_hand)
    else:
        content = workers.run(write_gif, cue, in_turn(list, whole_runs.steps(log, by_hand)))
    return download(content, f"run.{format}", media_type)


def _recipe() -> Recipe:
    return parse(request.get_json(), Recipe)
