"""The objects of which each app has one. A route asks for one by its class."""

from typing import TypeVar

from flask import Flask, current_app

T = TypeVar("T")


def add(app: Flask, service: T) -> T:
    app.extensions.setdefault(__name__, {})[type(service)] = service
    return service


def get(kind: type[T], app: Flask = current_app) -> T:
    service: T = app.extensions[__name__][kind]
    return service
