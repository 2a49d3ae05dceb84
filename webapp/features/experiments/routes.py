"""The experiments page, the trials behind a result, its link, and the class's computed curve."""

from contextlib import suppress
from dataclasses import asdict
from functools import cache, partial
from typing import Annotated

import msgspec
from flask import Blueprint, render_template, request, url_for
from msgspec import Meta

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from hopfield_lab.core.experiments.experiment import MOST_SWEEPS, ExperimentSetup, Pick
from hopfield_lab.core.experiments.listing import Trial, find_trials
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.experiments.jobs import Jobs
from hopfield_lab.webapp.features.experiments.request import (
    BUDGET,
    ExperimentRequest,
    from_query,
)
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.recipe import Count, Name
from hopfield_lab.webapp.server import event_loop, workers
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web import i18n, services
from hopfield_lab.webapp.web.i18n import gettext
from hopfield_lab.webapp.web.lab_page import lab_data
from hopfield_lab.webapp.web.messages import Message, Payload, parse
from hopfield_lab.webapp.web.responses import share_link

blueprint = Blueprint("experiments", __name__, url_prefix="/experiments")

CURVE_STEPS = 21


class Listing(Message, frozen=True, kw_only=True):
    request: ExperimentRequest
    pick: Pick
    after: Count = 0
    most: Annotated[int, Meta(ge=1, le=48)] = 12


class Curve(Message, frozen=True, kw_only=True):
    setup: Setup
    pattern: Name = ""
    cells: Name = "both"
    max_noise: float = 0.5


@blueprint.get("")
def page() -> str:
    _start_workers()
    lab = lab_data()
    data: Payload = {name: lab[name] for name in ("defaults", "presets", "rules")}
    data["budget"] = BUDGET
    data["experiments"] = [
        {
            "name": name,
            "title": gettext(kind.title),
            "question": gettext(kind.question),
            "parameters": [_described(*each) for each in kind.parameters.items()],
        }
        for name, kind in EXPERIMENTS.items()
    ]
    try:
        wanted = from_query(request.args)
        data["request"] = msgspec.structs.asdict(wanted) | {
            "setup": wanted.setup.as_dict(),
            "run": wanted.run and wanted.run.as_dict(),
        }
        data["linked"] = lab.get("link") is not None
    except InputError as error:
        data["link_error"] = i18n.explain(error, i18n.request_language())
    return render_template("experiments/page.html", data=data)


@cache
def _start_workers() -> None:
    """Once, while the first visitor's page is still loading."""
    for _ in range(2):
        event_loop.spawn(_warm_up)


def _warm_up() -> None:
    with suppress(InputError):
        workers.run(partial(run_experiment, "noise", trials=1))


def _described(name: str, parameter: Parameter) -> Payload:
    return {
        **asdict(parameter),
        "name": name,
        "label": gettext(parameter.label),
        "unset": parameter.unset and gettext(parameter.unset),
        "choices": [(key, gettext(title)) for key, title in parameter.choices.items()],
    }


@blueprint.post("/trials")
def trials() -> Payload:
    asked = parse(request.get_json(), Listing)
    experiment = asked.request.experiment(current_hub().networks)
    found, after = workers.run(find_trials, experiment, asked.pick, asked.after, asked.most)
    return {"ok": True, "trials": [_listed(trial) for trial in found], "after": after}


def _listed(trial: Trial) -> Payload:
    verdict = trial.verdict
    rows, cols = trial.cue.shape
    return {
        "number": trial.setup["trial"],
        "link": f"{url_for('lab.page')}?{links.to_query(Setup(**trial.setup))}",
        "rows": rows,
        "cols": cols,
        "start": trial.setup["start"],
        "cue": to_bits(trial.cue),
        "state": to_bits(trial.state),
        "verdict": {
            "kind": verdict.kind,
            "stop": verdict.stop,
            "pattern": trial.names[verdict.pattern],
            "mixture": verdict.formula(trial.names),
            "flips": trial.flips,
        },
    }


@blueprint.post("/share")
def share() -> Payload:
    hub, wanted = current_hub(), parse(request.get_json(), ExperimentRequest)
    query = wanted.to_query(wanted.experiment(hub.networks))
    return share_link(hub.config, f"/experiments?{query}")


@blueprint.post("/curve")
def curve() -> Payload:
    """Recall against noise on a setup's network, over all the chosen originals."""
    asked = parse(request.get_json(), Curve)
    # One seed for all, so that a whole class shares one result.
    shared = asked.setup.changed(seed=None, max_sweeps=min(asked.setup.max_sweeps, MOST_SWEEPS))
    setup = ExperimentSetup(**vars(shared))
    settings = {"pattern": asked.pattern, "cells": asked.cells, "max_noise": asked.max_noise}
    wanted = ExperimentRequest(setup=setup, settings={**settings, "steps": CURVE_STEPS})
    experiment = wanted.experiment(current_hub().networks)
    report = services.get(Jobs).finish(wanted.to_query(experiment), experiment).report
    rows = [dict(zip(experiment.columns, row, strict=False)) for row in report["rows"]]
    points = [
        {"x": row["noise"], "y": row["share"], "low": row["share_low"], "high": row["share_high"]}
        for row in rows[-CURVE_STEPS:]  # the last line is the one over all originals
    ]
    return {"ok": True, "points": points}
