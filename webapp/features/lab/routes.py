"""The lab's page, and the few things that it fetches over HTTP."""

from typing import Annotated

import msgspec
from flask import Blueprint, Response, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from hopfield_lab.core.errors import check_choice
from hopfield_lab.core.patterns import to_base64
from hopfield_lab.webapp.roster import visits
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web.lab_page import lab_data
from hopfield_lab.webapp.web.messages import Payload, parse
from hopfield_lab.webapp.web.responses import share_link

blueprint = Blueprint("lab", __name__)


class Share(Recipe, frozen=True, kw_only=True):
    hide: Annotated[tuple[str, ...], msgspec.Meta(max_length=len(links.CONTROLS))] = ()


@blueprint.get("/")
def page() -> ResponseReturnValue:
    """A student is sent on to their class's lab. A teacher is too, if they are opening a link."""
    role, lab = visits.present_role(), lab_data()
    if role and not role.classroom.ended and not visits.is_in_doubt(role):
        query = request.query_string.decode("latin-1")
        in_class = request.script_root + role.home + (query and f"?{query}")
        if role.student or lab.get("link"):
            return redirect(in_class if role.student else f"{in_class}#lab-view")
    return render_template("lab/page.html", data={"lab": lab})


@blueprint.get("/patterns/<name>.json")
def pattern_set(name: str) -> Response:
    """A set's pictures, eight cells to a byte. A name always means the same set."""
    found = current_hub().networks.pattern_set(name)
    rows, cols = found.shape
    response = jsonify(rows=rows, cols=cols, names=found.names, cells=to_base64(found.cells))
    response.headers["Cache-Control"] = "private, max-age=86400"
    return response


@blueprint.post("/share")
def share() -> Payload:
    asked = parse(request.get_json(), Share)
    hide = [check_choice("hide", name, links.CONTROLS) for name in asked.hide]
    setup = asked.rewound().setup
    link = share_link(current_hub().config, f"/?{links.to_query(setup, asked.edits, hide)}")
    return link | {"skipped_flips": setup.checkpoint.flips if setup.checkpoint else 0}
