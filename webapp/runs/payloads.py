"""What the server tells a browser about a run. docs/developers/protocol.md lists the fields."""

from base64 import b64encode

import numpy as np

from hopfield_lab.core.dynamics import TIES
from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import Floats, to_bits
from hopfield_lab.core.rules import RULES
from hopfield_lab.core.run import Flips
from hopfield_lab.webapp.runs.timeline import Timeline, check_neurons
from hopfield_lab.webapp.web.messages import Payload

HISTORY_PAGE = 2000


def snapshot(timeline: Timeline) -> Payload:
    run, model, original = timeline.run, timeline.model, timeline.stored_original
    rows, cols = model.patterns.shape
    return {
        "setup": timeline.setup.as_dict(),
        "edits": timeline.edits,
        "edit_energies": timeline.edit_energies,
        "rows": rows,
        "cols": cols,
        "stable": model.stable,
        "learnt": model.network.finished,
        "original": None if original is None else to_bits(original),
        "cue": to_bits(timeline.cue),
        "first_energy": timeline.first_energy,
        "length": len(timeline.flips),
        "furthest_time": timeline.furthest_time,
        "seq": timeline.seq,
        "time": run.time,
        "state": to_bits(run.state),
        "energy": run.energy,
        "unstable": to_bits(run.unstable()),
        "neuron": run.last_updated,
        "temperature": run.dynamics.temperature,
        "cool_down": run.dynamics.cool_down,
        "cool_from": run.dynamics.cool_from,
        "current_temperature": _current_temperature(timeline),
        "verdict": verdict(timeline),
    }


def _current_temperature(timeline: Timeline) -> float:
    run = timeline.run
    return run.dynamics.temperature_at(max(run.sweeps - 1, 0))


def _cooling(timeline: Timeline) -> Payload:
    """Nothing, if the temperature stays as the last snapshot gave it."""
    reheated = any(edit.temperature is not None for edit in timeline.edits)
    changes = timeline.run.dynamics.cool_down or reheated
    return {"current_temperature": _current_temperature(timeline)} if changes else {}


def flips(timeline: Timeline, made: Flips, run_id: str) -> Payload:
    return {
        "run": run_id,
        "seq": timeline.seq - len(made),
        "neurons": made.neurons,
        "energies": made.energies,
        "times": made.times,
        "unstable": to_bits(timeline.run.unstable()),
        **_cooling(timeline),
    }


def history(timeline: Timeline, seq: int) -> Payload:
    page = timeline.flips[seq : seq + HISTORY_PAGE]
    return {"seq": seq, "neurons": page.neurons, "energies": page.energies, "times": page.times}


def settled(timeline: Timeline, run_id: str) -> Payload:
    return {
        "run": run_id,
        "seq": timeline.seq,
        "time": timeline.run.time,
        "state": to_bits(timeline.run.state),
        "verdict": verdict(timeline),
        **_cooling(timeline),
    }


def verdict(timeline: Timeline) -> Payload | None:
    found = timeline.verdict()
    if found is None:
        return None
    run, names = timeline.run, timeline.model.names
    # An inverse is as far from its pattern as it can be, so another may be the nearest.
    nearest = found.pattern
    if found.kind == "inverse":
        nearest = int((timeline.model.network.patterns != run.state).sum(axis=1).argmin())
    report: Payload = {
        "kind": found.kind,
        "stop": found.stop,
        "pattern": names[found.pattern],
        "distance": found.distance,
        "nearest": names[nearest],
        "flips": timeline.flips_before + timeline.seq,
        "sweeps": run.sweeps,
    }
    if (original := timeline.stored_original) is not None:
        report["damaged"] = int(np.count_nonzero(timeline.cue != original))
        report["errors"] = int(np.count_nonzero(run.state != original))
    if found.mixture:
        report["mixture"] = found.formula(names)
    if found.stop == "cycle":
        before = timeline.state_at(timeline.step_start(timeline.seq - 1))
        report["other_state"] = to_bits(before)
    return report


def latest_inspection(timeline: Timeline, picked: int | None) -> Payload | None:
    """For the picked neuron, or else the one that was updated last, if any was."""
    neuron = picked if picked is not None and picked < timeline.cue.size else timeline.last_stayed
    if neuron is None and not timeline.has_just_flipped:
        return None
    return inspection(timeline, neuron, None, packed=True)


def inspection(
    timeline: Timeline, neuron: int | None, seq: int | None, *, packed: bool = False
) -> Payload:
    """Equations (1) to (3) for a neuron after `seq` flips. With no neuron, for flip `seq`."""
    seq = timeline.seq if seq is None else seq
    if seq > len(timeline.flips) or (neuron is None and seq == 0):
        raise InputError("seq names no flip of this run.", code="stale")
    flipped = neuron is None
    stayed = seq == timeline.seq and not flipped and neuron == timeline.last_stayed
    if neuron is None:
        neuron, time = timeline.flips.neurons[seq - 1], timeline.flips.times[seq - 1] - 1
        state = timeline.state_at(timeline.step_start(seq - 1))
    else:
        at_cursor = seq == timeline.seq or seq == 0
        time = timeline.run.time - stayed if at_cursor else timeline.flips.times[seq - 1]
        state = timeline.state_at(seq)
    network = timeline.model.network
    check_neurons((neuron,), network.size, "neuron")

    dynamics = timeline.dynamics_at(time)
    pushes = network.pushes(state, neuron)
    net = float(network.rounded(pushes.sum() - network.threshold[neuron]))
    packed = packed and RULES[timeline.setup.rule].has_weights
    before = int(state[neuron])
    temperature = dynamics.temperature_at(time // network.size)
    after = -before if flipped else before if temperature else TIES[dynamics.tie](net, before)
    return {
        "seq": seq,
        "neuron": neuron,
        "flipped": flipped,
        "stayed": stayed,
        "before": before,
        "after": after,
        "net": net,
        "up": float(pushes[pushes > 0].sum()),
        "down": float(pushes[pushes < 0].sum()),
        "threshold": float(network.threshold[neuron]),
        "pushes": _packed(pushes) if packed else pushes.round(5).tolist(),
        "temperature": temperature,
        "chance": float(1 + np.tanh(net / temperature)) / 2 if temperature else None,
    }


def _packed(pushes: Floats) -> str:
    """A signed byte for each, with the strongest as ±127. That is enough to draw their map."""
    scaled = pushes * (127 / (np.abs(pushes).max() or 1))
    return b64encode(np.rint(scaled).astype(np.int8).tobytes()).decode()
