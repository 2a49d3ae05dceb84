from flask import Flask

from hopfield_lab.webapp.hub import Hub
from hopfield_lab.webapp.library import events, exports, imports, set_routes
from hopfield_lab.webapp.pattern_store import SetFinder


def register(app: Flask, hub: Hub) -> None:
    hub.models.find_stored = SetFinder(hub.db)
    app.register_blueprint(imports.blueprint)
    app.register_blueprint(exports.blueprint)
    app.register_blueprint(set_routes.blueprint)
    events.register(hub)
