from flask import Flask

from hopfield_lab.webapp.features.experiments import events, routes
from hopfield_lab.webapp.features.experiments.jobs import Jobs
from hopfield_lab.webapp.sockets.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    jobs = app.extensions["experiments"] = Jobs()
    app.register_blueprint(routes.blueprint)
    events.register(hub, jobs)
