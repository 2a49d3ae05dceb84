from flask import Flask

from hopfield_lab.webapp.hub import Hub
from hopfield_lab.webapp.lab import events, routes


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(routes.blueprint)
    events.register(hub)
