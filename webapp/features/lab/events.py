"""The lab's socket requests. Each calls one method and answers."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from hopfield_lab.core.patterns import from_bits
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.lab.diagnosis import diagnose
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.player import MAX_SPEED, Player
from hopfield_lab.webapp.runs.recipe import (
    Bits,
    CoolDown,
    Count,
    Name,
    Neuron,
    Neurons,
    Pmax,
    Recipe,
    Seed,
    Temperature,
    merged,
)
from hopfield_lab.webapp.runs.timeline import check_neurons
from hopfield_lab.webapp.sockets import streams
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.sockets.streams import acknowledge, player_of
from hopfield_lab.webapp.web.messages import Message, Payload

Speed = Annotated[float, Meta(ge=0.1, le=MAX_SPEED)]


class Change(Message, frozen=True):
    setup: dict[str, Any] = msgspec.field(default_factory=dict)


class Perturb(Message, frozen=True):
    pmax1: Pmax = 0.75
    pmax2: Pmax = 0.75
    seed: Seed | None = None
    speed: Speed | None = None
    """If given, the run then plays."""


class Drawing(Message, frozen=True, kw_only=True):
    """It changes the run's start, or the run after `seq` flips, or else the run as it stands."""

    at_start: bool = False
    seq: Count | None = None
    run: Name | None = None
    speed: Speed | None = None
    """If given, the run then plays."""


class SetCells(Drawing, frozen=True):
    cells: Neurons
    value: Literal[1, -1]


class Draw(Drawing, frozen=True):
    state: Bits


class Heat(Message, frozen=True):
    temperature: Temperature
    cool_down: CoolDown = 0


class Play(Message, frozen=True):
    speed: Speed | None = None


class Step(Message, frozen=True):
    unit: Literal["flip", "update"] = "flip"


class Seek(Message, frozen=True):
    seq: Count
    run: Name | None = None


class Inspect(Message, frozen=True):
    neuron: Neuron | None = None
    seq: Count | None = None


class SetInspector(Message, frozen=True):
    on: bool = True
    neuron: Neuron | None = None


class Diagnose(Message, frozen=True):
    name: Name


def setup(hub: Hub, connection: Connection, message: Setup) -> Payload:
    return restore(hub, connection, Recipe(setup=message))


def restore(hub: Hub, connection: Connection, message: Recipe) -> Payload:
    streams.load(hub, connection, message)
    return acknowledge(connection)


def change(hub: Hub, connection: Connection, message: Change) -> Payload:
    """A pattern that is not stored is a damaged one already, so it starts without the old noise."""
    given = message.setup.keys()
    changed = merged(player_of(hub, connection).timeline.setup_again(), message.setup)
    if changed.off and given & {"patterns", "off", "start"} and not given & {"pmax1", "pmax2"}:
        model = streams.model_for(hub, connection, changed)
        if changed.start != "" and (changed.start or model.patterns.names[0]) not in model.names:
            changed = changed.changed(pmax1=1.0, pmax2=1.0)
    return setup(hub, connection, changed)


def perturb(hub: Hub, connection: Connection, message: Perturb) -> Payload:
    player_of(hub, connection).perturb(message.pmax1, message.pmax2, message.seed)
    return _play_on(hub, connection, message.speed)


def edit(hub: Hub, connection: Connection, message: SetCells) -> Payload:
    player = player_of(hub, connection)
    check_neurons(message.cells, player.timeline.cue.size)
    _go_to_place(player, message)
    player.set_cells(message.cells, message.value)
    return _play_on(hub, connection, message.speed)


def draw(hub: Hub, connection: Connection, message: Draw) -> Payload:
    player = player_of(hub, connection)
    wanted = from_bits(message.state, player.timeline.cue.size, "state")
    _go_to_place(player, message)
    player.invert(tuple(np.flatnonzero(wanted != player.timeline.run.state).tolist()))
    return _play_on(hub, connection, message.speed)


def _go_to_place(player: Player, drawing: Drawing) -> None:
    if drawing.at_start:
        player.go_to_start()
    elif drawing.seq is not None:
        player.go_back(drawing.seq, drawing.run)


def _play_on(hub: Hub, connection: Connection, speed: float | None) -> Payload:
    if speed is not None:
        connection.player.play(speed)
        streams.start(hub, connection)
    return acknowledge(connection)


def heat(hub: Hub, connection: Connection, message: Heat) -> Payload:
    player_of(hub, connection).heat(message.temperature, message.cool_down)
    return acknowledge(connection)


def play(hub: Hub, connection: Connection, message: Play) -> Payload:
    player = player_of(hub, connection)
    return _play_on(hub, connection, message.speed or player.speed)


def pause(hub: Hub, connection: Connection, message: Message) -> Payload:
    player_of(hub, connection).playing = False
    return acknowledge(connection)


def step(hub: Hub, connection: Connection, message: Step) -> Payload:
    player = player_of(hub, connection)
    news = player.step_flip() if message.unit == "flip" else player.step_update()
    streams.publish(connection, news)
    return acknowledge(connection)


def seek(hub: Hub, connection: Connection, message: Seek) -> Payload:
    player_of(hub, connection).seek(message.seq, message.run)
    return acknowledge(connection)


def snapshot(hub: Hub, connection: Connection, message: Message) -> Payload:
    player_of(hub, connection)
    return streams.snapshot_of(connection)


def history(hub: Hub, connection: Connection, message: Seek) -> Payload:
    player = player_of(hub, connection)
    return {"run": player.run_id, **payloads.history(player.timeline, message.seq)}


def inspect(hub: Hub, connection: Connection, message: Inspect) -> Payload:
    player = player_of(hub, connection)
    found = payloads.inspection(player.timeline, message.neuron, message.seq)
    found["run"] = player.run_id
    connection.tell_attachments("inspection", found)
    return {**found, "wait": streams.inspection_wait(player)}


def set_inspector(hub: Hub, connection: Connection, message: SetInspector) -> Payload:
    """Answers with what it shows now, if anything. From here on that comes with the run."""
    player = player_of(hub, connection)
    if message.on:
        connection.attach(streams.Inspector(message.neuron))
    else:
        connection.detach(streams.Inspector)
    found = {"run": player.run_id, **(streams.inspection(connection) or {})}
    connection.tell_attachments("inspection", found)
    return found


def explain_memory(hub: Hub, connection: Connection, message: Diagnose) -> Payload:
    timeline = player_of(hub, connection).timeline
    return diagnose(timeline, message.name, lambda other: streams.model_for(hub, connection, other))


def register(hub: Hub) -> None:
    hub.on("setup", Setup, setup, Effect.CHANGES_RUN)
    hub.on("restore", Recipe, restore, Effect.CHANGES_RUN | Effect.RESTORES_RUN)
    hub.on("change", Change, change, Effect.CHANGES_RUN)
    hub.on("perturb", Perturb, perturb, Effect.CHANGES_RUN)
    hub.on("edit", SetCells, edit, Effect.CHANGES_RUN)
    hub.on("draw", Draw, draw, Effect.CHANGES_RUN)
    hub.on("heat", Heat, heat, Effect.CHANGES_RUN)
    hub.on("play", Play, play, Effect.CHANGES_RUN)
    hub.on("pause", Message, pause, Effect.NONE)
    hub.on("step", Step, step, Effect.CHANGES_RUN)
    hub.on("seek", Seek, seek, Effect.NONE)
    hub.on("snapshot", Message, snapshot, Effect.NONE)
    hub.on("history", Seek, history, Effect.NONE)
    hub.on("inspect", Inspect, inspect, Effect.REVEALS_INSIDES)
    hub.on("inspector", SetInspector, set_inspector, Effect.NONE)
    hub.on("diagnose", Diagnose, explain_memory, Effect.NONE)
