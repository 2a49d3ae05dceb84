from flask import Flask

from hopfield_lab.webapp.hub import Hub
from hopfield_lab.webapp.worksheet import events, routes, teacher, teacher_routes, votes


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(teacher_routes.blueprint)
    events.register(hub)
    teacher.register(hub)
    votes.register(hub)
