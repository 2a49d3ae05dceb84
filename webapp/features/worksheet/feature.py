from flask import Flask

from hopfield_lab.webapp.features.worksheet import events, routes, teacher, teacher_routes
from hopfield_lab.webapp.sockets.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(teacher_routes.blueprint)
    events.register(hub)
    teacher.register(hub)
