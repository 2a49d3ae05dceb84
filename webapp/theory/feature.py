import msgspec
from flask import Flask, render_template

from hopfield_lab.core.network import WeightNetwork
from hopfield_lab.webapp.hub import Hub, current_hub
from hopfield_lab.webapp.i18n import gettext
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.runs.links import to_query
from hopfield_lab.webapp.theory.figures import Figure, figures


def register(app: Flask, hub: Hub) -> None:
    app.add_url_rule("/theory", "theory", page)


def page() -> str:
    described = {name: _describe(figure) for name, figure in figures().items()}
    return render_template("theory/page.html", data={"figures": described})


def _describe(figure: Figure) -> Payload:
    choices = [
        {"label": gettext(label), "setup": msgspec.to_builtins(setup), "query": to_query(setup)}
        for label, setup in figure.choices.items()
    ]
    described = {"choices": choices, "shows": figure.shows, "speed": figure.speed}
    if "diagram" in figure.shows:
        network = current_hub().models.get(next(iter(figure.choices.values()))).network
        assert isinstance(network, WeightNetwork)
        described["weights"] = network.weights.tolist()
    return described
