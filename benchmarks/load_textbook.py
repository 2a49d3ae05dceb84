"""The baseline: Flask-SocketIO as its manual teaches it, on our core.

One background task for each client and one emit for each flip. Only the connection cap and the
backlog are raised. It keeps no history and no trials, has no inspector, and sends the fewest
fields that the protocol allows.
"""

import itertools
import time
import warnings
from typing import Any

from flask import Flask, request
from flask_socketio import SocketIO

from hopfield_lab.core import preset, train
from hopfield_lab.core.dynamics import Dynamics
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import Cells, to_bits
from hopfield_lab.core.run import Run
from hopfield_lab.core.verdict import judge

warnings.filterwarnings("ignore", message=r"\s*Eventlet is deprecated")
app = Flask(__name__)
socketio = SocketIO(app, async_mode="eventlet")
digits = preset("lab")
network = train(digits.cells)
seeds = itertools.count()


class Lab:
    def __init__(self, cue: Cells) -> None:
        self.run = Run(network, cue, Dynamics(), next(seeds))
        self.name, self.seq, self.playing = str(self.run.seed), 0, False

    def snapshot(self) -> dict[str, Any]:
        state = to_bits(self.run.state)
        return {"ok": True, "run": self.name, "seq": self.seq, "state": state}


labs: dict[str, Lab] = {}


@socketio.on("restore")
@socketio.on("perturb")
def start(message: dict[str, Any]) -> dict[str, Any]:
    noise = message.get("pmax1", 1), message.get("pmax2", 1)
    labs[request.sid] = Lab(perturb(digits.cells[3], *noise, next(seeds)))
    return play(labs[request.sid], message.get("speed"))


@socketio.on("inspector")
@socketio.on("trial_add")
def ignore(message: dict[str, Any]) -> dict[str, Any]:
    return {"ok": True}


@socketio.on("edit")
def edit(message: dict[str, Any]) -> dict[str, Any]:
    lab = labs[request.sid]
    state = lab.run.state.copy()
    state[message["cells"]] = message["value"]
    lab.run = Run(network, state, Dynamics(), lab.run.seed, time=lab.run.time)
    return play(lab, message["speed"])


def play(lab: Lab, speed: float | None) -> dict[str, Any]:
    if speed and not lab.playing:
        lab.playing = True
        socketio.start_background_task(stream, request.sid, lab, speed)
    return lab.snapshot()


@socketio.on("disconnect")
def leave(reason: str) -> None:
    labs.pop(request.sid, None)


def stream(sid: str, lab: Lab, speed: float) -> None:
    due = time.monotonic()
    while made := lab.run.advance(1):
        flip = {"run": lab.name, "seq": lab.seq, "neurons": made.neurons, "energies": made.energies}
        lab.seq += 1
        socketio.emit("flips", flip, to=sid)
        due += 1 / speed
        socketio.sleep(max(due - time.monotonic(), 0))
    lab.playing = False
    verdict = {"kind": judge(network.patterns, lab.run.state, 3).kind}
    socketio.emit("settled", {**lab.snapshot(), "verdict": verdict}, to=sid)


if __name__ == "__main__":
    import eventlet.wsgi

    listener = eventlet.listen(("127.0.0.1", 0), backlog=2048)
    print(f"Listening at 127.0.0.1:{listener.getsockname()[1]}", flush=True)
    eventlet.wsgi.server(listener, app, max_size=20_000, log_output=False)
