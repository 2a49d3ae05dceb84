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
from hopfield_lab.webapp.web import services


def register(app: Flask, hub: Hub) -> None:
    registry = services.add(app, Registry(hub))
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(joining.blueprint)
    student_events.register(registry)
    teacher_events.register(registry)
    votes.register(hub)
