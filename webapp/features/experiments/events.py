"""The socket requests that start and cancel an experiment."""

from dataclasses import dataclass
from functools import partial

from hopfield_lab.webapp.features.experiments.jobs import Job, Jobs
from hopfield_lab.webapp.features.experiments.request import ExperimentRequest
from hopfield_lab.webapp.sockets.connection import Attachment, Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Message, Payload
from hopfield_lab.webapp.web.responses import refusal


@dataclass
class Following(Attachment):
    """A tab stops following its experiment when it closes."""

    jobs: Jobs
    sid: str

    def on_disconnect(self) -> None:
        self.jobs.leave(self.sid)


def _news(job: Job, connection: Connection) -> Payload:
    news = {"query": job.key, **job.report}
    if job.error:
        news["error"] = refusal(job.error, connection.language)["error"]
    return news


def start(jobs: Jobs, hub: Hub, connection: Connection, wanted: ExperimentRequest) -> Payload:
    def tell(job: Job) -> None:
        # Each report replaces the last, so a tab that is behind can do without it.
        if job.over or not connection.stalled:
            connection.send("experiment_progress", _news(job, connection))

    experiment = wanted.experiment(hub.networks)
    wanted.add_path(experiment, hub.networks)
    if connection.closed:
        return {}
    connection.attach(Following(jobs, connection.sid))
    job = jobs.follow(connection.sid, wanted.to_query(experiment), experiment, tell)
    return {
        "settings": experiment.settings,
        "columns": experiment.columns,
        "curves": experiment.curves(),
        "shape": dict(zip(("rows", "cols"), experiment.own.whole_set.shape, strict=True)),
        "has_run": wanted.drawn_run is not None,
        **_news(job, connection),
    }


def cancel(jobs: Jobs, hub: Hub, connection: Connection, message: Message) -> Payload:
    jobs.leave(connection.sid)
    return {}


def register(hub: Hub, jobs: Jobs) -> None:
    hub.on("experiment", ExperimentRequest, partial(start, jobs), Effect.CHANGES_RUN)
    hub.on("experiment_cancel", Message, partial(cancel, jobs), Effect.NONE)
