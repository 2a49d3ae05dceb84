from flask import Flask

from hopfield_lab.webapp.features.patterns import events, exports, imports, set_routes
from hopfield_lab.webapp.sockets.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    app.register_blueprint(imports.blueprint)
    app.register_blueprint(exports.blueprint)
    app.register_blueprint(set_routes.blueprint)
    events.register(hub)
