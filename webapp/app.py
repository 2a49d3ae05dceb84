"""The app factory."""

import hashlib
from pkgutil import resolve_name

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.roster import access, limits
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.server import capacity, fair_share
from hopfield_lab.webapp.server.logs import DiscreetFlask
from hopfield_lab.webapp.sockets import requests
from hopfield_lab.webapp.sockets.engine import Rooms, open_sockets
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.storage.pattern_store import SetFinder
from hopfield_lab.webapp.storage.postgres import needs_extra
from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import i18n, security, services, sharing, static_files, table_export
from hopfield_lab.webapp.web.hosts import only_own_names
from hopfield_lab.webapp.web.proxy import behind_proxy
from hopfield_lab.webapp.web.responses import STATUS_OF_CODE, refusal

FEATURES = ("lab", "classroom", "patterns", "experiments", "worksheet", "theory")
"""Each is a folder whose feature.py has register(app, hub)."""

HTTP_ERRORS = {
    403: N_("This page is not open to you."),
    404: N_("There is no such page."),
    413: N_("That is too large to upload."),
    500: N_("Something went wrong on the server."),
}


def create_app(config: Config) -> Flask:
    app = DiscreetFlask(__name__, static_folder=None, template_folder="../templates")
    app.config["MAX_CONTENT_LENGTH"] = 1_000_000
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": False}
    rooms = _redis_queue(config.redis) if config.redis else Rooms()
    sockets, db = open_sockets(app, config, rooms), Database(config)
    people = fair_share.People(is_teacher=lambda browser: db.read(access.teaches, browser))
    hub = app.extensions["hub"] = Hub(config, sockets, db, Networks(SetFinder(db)), people)
    app.secret_key = key = services.add(app, ServerKey(db, config.data)).value()
    services.add(app, limits.Allowances())
    requests.register(hub)
    static_files.register(app)
    served = only_own_names(behind_proxy(app.wsgi_app, config), config)
    app.wsgi_app = served  # type: ignore[method-assign,assignment]
    security.register(app, config)
    # Only workers with the same key, and so the same database, may hear each other.
    rooms.channel = f"hopfield-lab {hashlib.sha256(key.encode()).hexdigest()}"
    hub.capacity.register(app)
    fair_share.register(app, people)
    i18n.register(app)
    app.add_url_rule("/sharing", "sharing", sharing.switch, methods=["POST"])
    app.add_url_rule("/export/table", "export_table", table_export.export_table, methods=["POST"])
    app.add_url_rule("/healthz", "healthz", lambda: ("ok", {"Content-Type": "text/plain"}))
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for feature in FEATURES:
        resolve_name(f"hopfield_lab.webapp.features.{feature}.feature:register")(app, hub)
    return app


def _redis_queue(address: str) -> Rooms:
    try:
        from hopfield_lab.webapp.sockets.redis_queue import RedisQueue
    except ImportError as error:
        raise needs_extra("--redis") from error
    return RedisQueue(address)


def _refused(error: InputError, status: int | None = None) -> ResponseReturnValue:
    answer = refusal(error, i18n.request_language())
    status = status or STATUS_OF_CODE.get(error.code, 400)
    if request.accept_mimetypes.best == "application/json":
        return answer, status
    if error.code == "full":
        return capacity.full_page()
    return render_template("error.html", message=answer["error"]["message"]), status


def _http_error(error: HTTPException) -> ResponseReturnValue:
    text = HTTP_ERRORS.get(error.code or 500, N_("The server could not understand that request."))
    return _refused(InputError(text), error.code)
