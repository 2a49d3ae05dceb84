"""The socket requests that edit a set of patterns, or look into its network."""

from typing import Annotated

from msgspec import Meta

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.network_cache import Model
from hopfield_lab.core.patterns import MAX_PATTERNS, to_bits
from hopfield_lab.core.stability import wanting_to_flip
from hopfield_lab.webapp.features.patterns import editing, weights, whole_runs
from hopfield_lab.webapp.runs.recipe import Count, Name, Neuron
from hopfield_lab.webapp.runs.timeline import Timeline, check_neurons
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.sockets import streams
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Message, Payload

Upto = Annotated[int, Meta(ge=1, le=MAX_PATTERNS)]

EDITS: dict[str, type[editing.SetEdit]] = {
    "memory_add": editing.Add,
    "memory_type": editing.AddCharacters,
    "memory_random": editing.AddRandom,
    "memory_update": editing.Update,
    "memory_remove": editing.Remove,
    "memory_new_set": editing.NewSet,
}


class Matrix(Message, frozen=True):
    upto: Upto | None = None
    around: tuple[Neuron, Neuron] | None = None


class OneNeuron(Message, frozen=True):
    neuron: Neuron
    upto: Upto | None = None


class Shares(Message, frozen=True):
    seq: Count = 0


class OneMemory(Message, frozen=True):
    name: Name


class Compare(Message, frozen=True):
    rule: Name


def edit_set(hub: Hub, connection: Connection, message: editing.SetEdit) -> Payload:
    return {"setup": editing.edit_set(hub, message)}


def objections(hub: Hub, connection: Connection, message: OneMemory) -> Payload:
    """The first part of `diagnose`, without the cost of trying other rules."""
    timeline = streams.player_of(hub, connection).timeline
    network, names = timeline.model.network, timeline.model.names
    pattern = network.patterns[names.index(check_choice("name", message.name, names))]
    return {"objecting": to_bits(in_turn(wanting_to_flip, network, pattern, timeline.setup.tie))}


def matrix(hub: Hub, connection: Connection, message: Matrix) -> Payload:
    network = _model(hub, connection).network
    check_neurons(message.around or (), network.size, "around")
    return in_turn(weights.matrix, network, message.upto, message.around)


def one_neuron(hub: Hub, connection: Connection, message: OneNeuron) -> Payload:
    network = _model(hub, connection).network
    check_neurons((message.neuron,), network.size, "neuron")
    upto = message.upto and min(message.upto, len(network.patterns))
    return in_turn(weights.weights_of, network, message.neuron, upto)


def memory_overlaps(hub: Hub, connection: Connection, message: Message) -> Payload:
    return in_turn(weights.memory_overlaps, _model(hub, connection))


def memory_shares(hub: Hub, connection: Connection, message: Shares) -> Payload:
    timeline = streams.player_of(hub, connection).timeline
    if message.seq > len(timeline.flips):
        raise InputError("seq names no flip of this run.", code="stale")
    return in_turn(weights.memory_shares, timeline.model, timeline.state_at(message.seq))


def hebb_votes(hub: Hub, connection: Connection, message: OneMemory) -> Payload:
    return in_turn(weights.hebb_votes, _model(hub, connection), message.name)


def compare(hub: Hub, connection: Connection, message: Compare) -> Payload:
    """The tab's cue and seed under another rule. `setup` repeats the run in the lab."""
    setup = streams.player_of(hub, connection).timeline.setup_again()
    change = {"rule": message.rule, "self_connections": False}
    if message.rule == setup.rule:
        change["self_connections"] = setup.self_connections
    other = setup.changed(**change)
    timeline = in_turn(Timeline, streams.model_for(hub, connection, other), other)
    timeline.play_out(give_way)
    return whole_runs.outcome(timeline) | {"setup": other.as_dict()}


def _model(hub: Hub, connection: Connection) -> Model:
    return streams.player_of(hub, connection).timeline.model


def register(hub: Hub) -> None:
    for event, kind in EDITS.items():
        hub.on(event, kind, edit_set, Effect.NONE)
    hub.on("memory_objections", OneMemory, objections, Effect.NONE)
    hub.on("compare", Compare, compare, Effect.NONE)
    hub.on("weights", Matrix, matrix, Effect.REVEALS_INSIDES)
    hub.on("weights_of", OneNeuron, one_neuron, Effect.REVEALS_INSIDES)
    hub.on("weights_overlaps", Message, memory_overlaps, Effect.REVEALS_INSIDES)
    hub.on("weights_shares", Shares, memory_shares, Effect.REVEALS_INSIDES)
    hub.on("weights_votes", OneMemory, hebb_votes, Effect.REVEALS_INSIDES)
