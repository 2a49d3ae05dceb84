"""“Let students in”: opening the server to the room's network while it runs, and closing it."""

from dataclasses import replace

from flask import request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web.addresses import shared_urls
from hopfield_lab.webapp.web.hosts import is_own_computer
from hopfield_lab.webapp.web.messages import Message, Payload, parse


class Switch(Message, frozen=True):
    share: bool


def _can_switch(config: Config) -> bool:
    """With --host or --public-url, whoever started the server has chosen where it is."""
    is_chosen = config.host or config.public_url
    return current_hub().listener is not None and not is_chosen and is_own_computer(config)


def reach(config: Config) -> Payload:
    """Whether other devices can open our links, and whether this visitor can change that."""
    return {
        "reachable": bool(shared_urls(config)),
        "shared": config.share,
        "can_switch": _can_switch(config),
    }


def switch() -> Payload:
    hub = current_hub()
    if not (hub.listener and _can_switch(hub.config)):
        raise InputError("Only the computer that runs the lab can do this.", code="forbidden")
    config = replace(hub.config, share=parse(request.get_json(), Switch).share)
    hub.listener.move_to(config.listen_host)
    hub.config = config
    return {"ok": True}
