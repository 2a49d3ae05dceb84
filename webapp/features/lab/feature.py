from flask import Flask

from hopfield_lab.webapp.features.lab import events, routes, trials
from hopfield_lab.webapp.sockets.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(routes.blueprint)
    events.register(hub)
    trials.register(app, hub)
