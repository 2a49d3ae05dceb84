"""Why a stored pattern is not a fixed point, and what would make it one."""

from collections.abc import Callable, Iterator

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.network_cache import Model
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.rules import RULES
from hopfield_lab.core.setup import Setup
from hopfield_lab.core.stability import look_alikes, wanting_to_flip
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.web.messages import Payload

# Projection comes first: it keeps a weight matrix, and holds nearly any set.
REMEDIES = sorted(
    (name for name, rule in RULES.items() if rule.is_remedy), key=lambda name: name != "projection"
)


def diagnose(timeline: Timeline, name: str, model_for: Callable[[Setup], Model]) -> Payload:
    model, setup = timeline.model, timeline.setup
    network, names = model.network, model.names
    place = names.index(check_choice("name", name, names))
    cells = in_turn(wanting_to_flip, network, network.patterns[place], setup.tie)
    alike = in_turn(look_alikes, network, place)
    return {
        "name": name,
        "objecting": to_bits(cells),
        "alike": [{"name": names[at], "overlap": m} for at, m in alike],
        "remedy": _remedy(setup, place, model_for) if cells.any() else None,
    }


def _remedy(setup: Setup, place: int, model_for: Callable[[Setup], Model]) -> Payload | None:
    """A change to the setup under which the pattern was measured to be stable."""
    for changes in _candidates(setup):
        try:
            stable = model_for(setup.changed(**changes)).stable
        except InputError:
            continue  # this rule refuses the set; the next may not
        if stable[place] == "1":
            return {"setup": changes, "holds": stable.count("1")}
    return None


def _candidates(setup: Setup) -> Iterator[Payload]:
    if setup.threshold:
        yield {"threshold": 0.0}
    for rule in REMEDIES:
        yield {"rule": rule, "threshold": 0.0, "self_connections": False}
