"""The app factory."""

from functools import partial
from pkgutil import resolve_name

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from flask_socketio import SocketIO
from werkzeug.exceptions import HTTPException

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp import assets, i18n, security, server
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.hub import Hub, refusal
from hopfield_lab.webapp.messages import MAX_MESSAGE_BYTES, FastJson

FEATURES = ("lab", "classroom", "library", "experiments", "worksheet", "theory")
"""Each is a folder whose feature.py has register(app, hub)."""

STATUS_OF_CODE = {"forbidden": 403, "missing": 404, "rate": 429, "storage": 507, "server": 500}
HTTP_ERRORS = {
    403: N_("This page is not open to you."),
    404: N_("There is no such page."),
    413: N_("That is too large to upload."),
    500: N_("Something went wrong on the server."),
}


def create_app(config: Config) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder="../templates")
    app.config["MAX_CONTENT_LENGTH"] = 1_000_000
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    socketio = SocketIO(
        app,
        async_mode=server.ASYNC_MODE,
        async_handlers=False,  # or one tab's requests could finish out of order
        cors_allowed_origins=partial(security.is_own_origin, config),
        json=FastJson,
        max_http_buffer_size=MAX_MESSAGE_BYTES,
        ping_interval=10,
        ping_timeout=30,
    )
    hub = app.extensions["hub"] = Hub(config, socketio)
    security.register(app, config)
    assets.register(app)
    i18n.register(app)
    app.add_url_rule("/healthz", "healthz", lambda: "ok")
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for feature in FEATURES:
        resolve_name(f"hopfield_lab.webapp.{feature}.feature:register")(app, hub)
    return app


def _refused(error: InputError, status: int | None = None) -> ResponseReturnValue:
    answer = refusal(error, i18n.request_language())
    status = status or STATUS_OF_CODE.get(error.code, 400)
    if request.accept_mimetypes.best == "application/json":
        return answer, status
    return render_template("error.html", message=answer["error"]["message"]), status


def _http_error(error: HTTPException) -> ResponseReturnValue:
    text = HTTP_ERRORS.get(error.code or 500, N_("The server could not understand that request."))
    return _refused(InputError(text), error.code)
