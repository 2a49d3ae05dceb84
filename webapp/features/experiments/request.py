"""A request for an experiment, as a message and as a link."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

import msgspec
from msgspec import Meta

from hopfield_lab.core.errors import N_, InputError, check_choice
from hopfield_lab.core.experiments import EXPERIMENTS, SUBJECT_FIELDS
from hopfield_lab.core.experiments.experiment import Experiment
from hopfield_lab.core.experiments.landscape import Landscape, path_moments
from hopfield_lab.core.experiments.subject import MOST_SWEEPS, Subject
from hopfield_lab.core.patterns import Cells
from hopfield_lab.webapp.features.experiments.wording import in_page_words
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.network_cache import NetworkCache
from hopfield_lab.webapp.runs.setup import Name, Recipe, Setup
from hopfield_lab.webapp.runs.timeline import SLICE_UPDATES, Timeline
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.web.messages import Message

BUDGET = 60
"""Estimated seconds of one core, for one request."""
NETWORK_FIELDS = ("patterns", "off", "rule", "degree", "threshold", "self_connections")
PATH_SWEEPS = 30


class OrderSetup(Setup, frozen=True, kw_only=True):
    """Experiments allow fewer sweeps than the lab does, and a refusal must say how many."""

    max_sweeps: Annotated[int, Meta(ge=1, le=MOST_SWEEPS, title=N_("Sweep limit (it)"))] = 100


class ExperimentRequest(Message, frozen=True, kw_only=True):
    name: Name = "noise"
    setup: OrderSetup = msgspec.field(default_factory=OrderSetup)
    """Only its network, dynamics and seed count."""
    settings: Annotated[dict[str, Any], Meta(max_length=20)] = msgspec.field(default_factory=dict)
    run: Recipe | None = None
    """The student's run in the lab, for the landscape."""

    @property
    def drawn_run(self) -> Recipe | None:
        """The run, if there is a landscape and the run was made on its network."""
        if self.run is None or self.name != "landscape":
            return None
        same = all(getattr(self.run.setup, f) == getattr(self.setup, f) for f in NETWORK_FIELDS)
        return Recipe(setup=self.run.rewound().setup, edits=self.run.edits) if same else None

    def experiment(self, networks: NetworkCache) -> Experiment:
        kind = EXPERIMENTS[check_choice("experiment", self.name, EXPERIMENTS)]
        fields = {name: getattr(self.setup, name) for name in SUBJECT_FIELDS}
        if fields["seed"] is None:
            del fields["seed"]
        patterns = self.setup.patterns
        subject = Subject(patterns, given=networks.pattern_set(patterns), **fields)
        settings = dict(self.settings)
        if (run := self.drawn_run) and run.setup.start in subject.names:
            settings["first"] = settings.get("first") or run.setup.start

        def plan() -> Experiment:
            made = kind(subject, settings)
            made.check_budget(BUDGET)
            return made

        try:
            # The largest plans have thousands of blocks.
            return in_turn(plan)
        except InputError as error:
            raise in_page_words(error, kind.parameters) from error

    def to_query(self, experiment: Experiment) -> str:
        """Every setting is spelt out, so that the link outlives a change of the defaults."""
        fields = {"name": self.name}
        for name, value in experiment.settings.items():
            fields[name] = ",".join(value) if isinstance(value, tuple) else value
        if run := self.drawn_run:
            fields["run"] = links.to_query(run.setup, run.edits)
        return f"{urlencode(fields)}&{links.to_query(Setup(**experiment.subject.setup()))}"

    def add_path(self, experiment: Experiment, networks: NetworkCache) -> None:
        """Give a landscape the student's run, with its edits, carried on to its end."""
        if not (isinstance(experiment, Landscape) and (run := self.drawn_run)):
            return
        timeline = Timeline.replay(networks.get(run.setup), run, give_way)
        end = timeline.run.time + PATH_SWEEPS * timeline.cue.size
        while timeline.run.stop is None and timeline.run.time < end and not timeline.is_full():
            timeline.advance(updates=SLICE_UPDATES)
            event_loop.sleep()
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
    setup = OrderSetup(**msgspec.structs.asdict((links.from_query(query) or Recipe()).setup))
    run = links.from_query(dict(parse_qsl(query.get("run", ""), keep_blank_values=True)))
    return ExperimentRequest(name=name, setup=setup, settings=settings, run=run)
