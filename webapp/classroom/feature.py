from flask import Flask

from hopfield_lab.webapp.hub import Hub


def register(app: Flask, hub: Hub) -> None:
    pass
