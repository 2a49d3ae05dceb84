from flask import Flask

from hopfield_lab.webapp.features.patterns import events, exports, imports, set_routes
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.storage.pattern_store import SetFinder


def register(app: Flask, hub: Hub) -> None:
    hub.networks.find_stored = SetFinder(hub.db)
    app.register_blueprint(imports.blueprint)
    app.register_blueprint(exports.blueprint)
    app.register_blueprint(set_routes.blueprint)
    events.register(hub)
