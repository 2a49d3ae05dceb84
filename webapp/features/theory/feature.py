from flask import Flask, redirect, render_template, request, url_for
from werkzeug import Response

from hopfield_lab.core.network import WeightNetwork
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.theory.figures import Figure, figures
from hopfield_lab.webapp.runs.links import to_query
from hopfield_lab.webapp.sockets.hub import Hub, current_hub
from hopfield_lab.webapp.web.i18n import gettext
from hopfield_lab.webapp.web.messages import Payload, parse


def register(app: Flask, hub: Hub) -> None:
    app.add_url_rule("/theory", "theory", page)
    app.add_url_rule("/theory/lab", "theory_in_lab", open_in_lab)


def page() -> str:
    described = {name: _describe(figure) for name, figure in figures().items()}
    return render_template("theory/page.html", data={"figures": described})


def open_in_lab() -> Response:
    """From a setup's fields as they are to the lab's link, which only the server can write."""
    setup = parse(
        request.args.to_dict() | {"off": request.args.getlist("off")}, Setup, from_text=True
    )
    return redirect(f"{url_for('lab.page')}?{to_query(setup)}")


def _describe(figure: Figure) -> Payload:
    choices = [
        {"label": gettext(label), "setup": setup.as_dict()}
        for label, setup in figure.choices.items()
    ]
    described = {"choices": choices, "shows": figure.shows, "speed": figure.speed}
    if "diagram" in figure.shows:
        network = current_hub().networks.get(next(iter(figure.choices.values()))).network
        assert isinstance(network, WeightNetwork)
        described["weights"] = network.weights.tolist()
    return described
