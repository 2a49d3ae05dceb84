"""A request for an experiment, as a message and as a link."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, cast
from urllib.parse import parse_qsl, urlencode

import msgspec
from msgspec import Meta

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.experiments import EXPERIMENTS
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.experiment import Experiment, ExperimentSetup
from hopfield_lab.core.experiments.landscape import Landscape, path_moments
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.core.fields import fields_of
from hopfield_lab.core.patterns import Cells
from hopfield_lab.core.setup import Learning
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.runs.recipe import Name, Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.web.field_errors import Label
from hopfield_lab.webapp.web.messages import Message

BUDGET = 60
"""Estimated seconds of one core, for one request."""
PATH_SWEEPS = 30


class ExperimentRequest(Message, frozen=True, kw_only=True):
    name: Name = "noise"
    setup: ExperimentSetup = msgspec.field(default_factory=ExperimentSetup)
    """Only its network, dynamics and seed count."""
    settings: Annotated[dict[str, Any], Meta(max_length=20)] = msgspec.field(default_factory=dict)
    run: Recipe | None = None
    """The student's run in the lab, for the landscape."""

    @property
    def drawn_run(self) -> Recipe | None:
        """The run, if there is a landscape and the run was made on its network."""
        if self.run is None or self.name != "landscape":
            return None
        same = all(
            getattr(self.run.setup, f) == getattr(self.setup, f) for f in fields_of(Learning)
        )
        return Recipe(setup=self.run.rewound().setup, edits=self.run.edits) if same else None

    def experiment(self, networks: Networks) -> Experiment:
        kind = EXPERIMENTS[check_choice("experiment", self.name, EXPERIMENTS)]
        patterns = networks.pattern_set(self.setup.patterns)
        settings = dict(self.settings)
        if (run := self.drawn_run) and run.setup.start in Block(self.setup, patterns).names:
            settings["first"] = settings.get("first") or run.setup.start

        def prepare() -> Experiment:
            made = kind(self.setup, settings, patterns)
            made.check_budget(BUDGET)
            return made

        try:
            # In a thread, because the largest experiments have thousands of blocks.
            return in_turn(prepare)
        except InputError as error:
            raise _in_page_words(error, kind.parameters) from error

    def to_query(self, experiment: Experiment) -> str:
        """Every setting is spelt out, so that the link outlives a change of the defaults."""
        fields = {"name": self.name}
        for name, value in experiment.settings.items():
            fields[name] = ",".join(value) if isinstance(value, tuple) else value
        if run := self.drawn_run:
            fields["run"] = links.to_query(run.setup, run.edits)
        return f"{urlencode(fields)}&{links.to_query(experiment.setup)}"

    def add_path(self, experiment: Experiment, networks: Networks) -> None:
        """Give a landscape the student's run, with its edits, carried on to its end."""
        if not (isinstance(experiment, Landscape) and (run := self.drawn_run)):
            return
        timeline = Timeline.replay(networks.get(run.setup), run, give_way)
        timeline.play_out(give_way, until=timeline.run.time + PATH_SWEEPS * timeline.cue.size)
        path: dict[int, Cells] = {}
        for flips in path_moments(timeline.seq):
            path[flips] = timeline.state_at(flips)
            event_loop.sleep()
        experiment.path = path


def from_query(query: Mapping[str, str]) -> ExperimentRequest:
    name = check_choice("name", query.get("name", "noise"), EXPERIMENTS)
    settings: dict[str, Any] = {}
    for key, parameter in EXPERIMENTS[name].parameters.items():
        if key in query:
            settings[key] = query[key]
            # What is not a number stays text, for the experiment to refuse by name.
            with suppress(ValueError):
                if parameter.number_type:
                    settings[key] = parameter.number_type(query[key])
    # A lab's link may have too many sweeps. It opens all the same, so that they can be lowered.
    setup = cast(ExperimentSetup, (links.from_query(query) or Recipe()).setup)
    run = links.from_query(dict(parse_qsl(query.get("run", ""), keep_blank_values=True)))
    return ExperimentRequest(name=name, setup=setup, settings=settings, run=run)


def _in_page_words(error: InputError, parameters: Mapping[str, Parameter]) -> InputError:
    """The same error, with its field's label and unit as the page shows them."""
    name = str(error.values.get("field"))
    if name not in parameters:
        return error
    values = error.values | {"field": Label(parameters[name].label)}
    if parameters[name].kind == "share":
        percents = {key: _percent(values[key]) for key in ("low", "high", "value")}
        return InputError(
            "{field} (%) must be a number from {low} to {high}, not {value}.",
            code=error.code,
            **values | percents,
        )
    return InputError(error.template, code=error.code, **values)


def _percent(share: object) -> object:
    return 100.0 * share if isinstance(share, (int, float)) else share
