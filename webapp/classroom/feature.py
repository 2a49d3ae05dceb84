from flask import Flask

from hopfield_lab.webapp.classroom import joining, routes, student_events, teacher_events
from hopfield_lab.webapp.classroom.school import School
from hopfield_lab.webapp.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    school = app.extensions["school"] = School(hub)
    app.register_blueprint(routes.blueprint)
    app.register_blueprint(joining.blueprint)
    student_events.register(school)
    teacher_events.register(school)
