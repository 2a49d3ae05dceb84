from flask import Flask

from hopfield_lab.webapp.features.experiments import events, routes
from hopfield_lab.webapp.features.experiments.jobs import Jobs
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web import services


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(routes.blueprint)
    events.register(hub, services.add(app, Jobs()))
