from flask import Flask

from hopfield_lab.webapp.features.classroom import (
    joining,
    routes,
    student_events,
    teacher_events,
    votes,
)
from hopfield_lab.webapp.features.classroom.registry import Registry
from hopfield_lab.webapp.sockets.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    registry = app.extensions["registry"] = Registry(hub)
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(joining.blueprint)
    student_events.register(registry)
    teacher_events.register(registry)
    votes.register(hub)
