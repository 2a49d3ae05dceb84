"""What a page needs in order to show the lab. The class and the worksheet show it too."""

from flask import request

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.presets import PRESETS
from hopfield_lab.core.rules import RULES
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.i18n import gettext
from hopfield_lab.webapp.web.messages import Payload


def lab_data() -> Payload:
    """The catalogues, and the run that this request's query describes."""
    data: Payload = {
        "defaults": vars(Setup()),
        "presets": {name: gettext(each.title) for name, each in PRESETS.items()},
        "rules": {
            name: {
                "title": gettext(rule.title),
                "summary": gettext(rule.summary),
                "has_weights": rule.has_weights,
                "allows_self_connections": rule.allows_self_connections,
                "takes_degree": rule.takes_degree,
                "energy": rule.energy,
            }
            for name, rule in RULES.items()
        },
    }
    try:
        data["hidden"] = links.hidden_controls(request.args)
        data["link"] = (recipe := links.from_query(request.args)) and recipe.as_dict()
    except InputError as error:
        data["link_error"] = i18n.explain(error, i18n.request_language())
    return data
