"""Seeded random requests of every kind, made from the types that the hub knows."""

import random

from msgspec import inspect

from hopfield_lab.core.dynamics import ORDERS, TIES
from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.web.field_errors import field_type
from tests.webapp.people import Person, Pupil, Teacher
from tests.webapp.tab import recipe_of, tick

JUNK = [None, True, -1, 0, 2**31, 2**63, 10**30, 1e308, -0.5, "", "\0", "ș" * 300, "' OR 1=1 --"]
JUNK += [[], [[]], [None], [-1], {}, {"": {}}, {"ok": False}, "1" * 5000]
WORDS = {
    "patterns": ["lab", "lab", "alphabet", "random-3x3-2-1", "random-1x1-1-0", "set-" + "0" * 20],
    "rule": list(RULES),
    "order": ORDERS,
    "tie": list(TIES),
    "start": ["1", "3", "A", ""],
    "name": ["1", "3", "A", "noise", "landscape", "Ana"],
    "hidden": ["noise", "inspector"],
    "text": ["A", "ȘȚ"],
}
ENDS_THE_CLASS = ("class_delete", "class_remove", "class_sign_out")


class Mischief:
    """A teacher, a student and a stranger. After each request, its sender's run is checked."""

    def __init__(self, app, seed):
        self.app, self.hub, self.dice = app, app.extensions["hub"], random.Random(seed)
        self.accepted = set()

    def make(self, rounds):
        for _ in range(rounds):
            teacher = Teacher(self.app)
            pupil = Pupil(self.app, teacher.code)
            tasks = [task["id"] for task in teacher.do("sheet_watch")["tasks"]]
            self.known = {"code": [teacher.code], "student": [pupil.id], "task": tasks}
            people = [teacher, pupil, Person(self.app, None, self.app.test_client())]
            # Every event from everyone, with the run's own events more often.
            events = [*self.hub.requests, *["play", "step", "edit", "seek", "heat"] * 2]
            turns = [(person, event) for person in people for event in events]
            self.dice.shuffle(turns)
            for person, event in sorted(turns, key=lambda turn: turn[1] in ENDS_THE_CLASS):
                self.request(person.tab, event)
            for person in people:
                person.tab.client.disconnect()

    def request(self, tab, event):
        before = tab.do("snapshot")
        self.known |= {"recipe": [recipe_of(before)], "seq": range(before["length"] + 1)}
        self.size = len(before["state"])
        self.junk_share = self.dice.choice([0, 0, 0.1, 0.5])
        message = self.value(inspect.type_info(self.hub.requests[event].message_type), event)
        answer = tab.client.emit(event, message, callback=True)
        context = (event, message, answer)
        if answer["ok"]:
            self.accepted.add(event)
        else:
            assert answer["error"]["code"] != "server", context
            after = tab.do("snapshot")
            assert recipe_of(after) == recipe_of(before), context
        self.check_run(tab, context)

    def check_run(self, tab, context):
        """The flips must lead to the server's grid, and so must the recipe, from nothing."""
        before = tab.do("snapshot")
        tab.heard()
        tick(self.app)
        event_loop.sleep()
        news, after = tab.heard(), tab.do("snapshot")
        if after["run"] == before["run"]:
            flips = [j for event, heard in news if event == "flips" for j in heard["neurons"]]
            for edit in after["edits"]:
                if before["seq"] < edit.get("seq", 0) <= after["seq"]:
                    flips += edit.get("cells", [])
            grid = [int(bit) for bit in before["state"]]
            for neuron in flips:
                grid[neuron] ^= 1
            assert "".join(map(str, grid)) == after["state"], context
        sid = self.hub.socketio.server.manager.sid_from_eio_sid(tab.client.eio_sid, "/")
        timeline = self.hub.connections[sid].player.timeline
        rebuilt = Timeline.replay(timeline.model, timeline.recipe(), lambda: None)
        assert rebuilt.run.state.tolist() == timeline.run.state.tolist(), (context, after)

    def value(self, kind, name):
        dice = self.dice
        if dice.random() < self.junk_share:
            return dice.choice(JUNK)
        if name in self.known:
            return dice.choice(self.known[name])
        match kind:
            case inspect.Metadata(type=inner):
                return self.value(inner, name)
            case inspect.UnionType(types=choices):
                return self.value(dice.choice(choices), name)
            case inspect.StructType(fields=fields) | inspect.DataclassType(fields=fields):
                share = min(2 / len(fields), 0.7) if fields else 0
                given = [f for f in fields if f.required or dice.random() < share]
                return {
                    field.name: self.value(field_type(kind, field.name), field.name)
                    for field in given
                }
            case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
                return [self.value(item, name) for _ in range(dice.randrange(4))]
            case inspect.TupleType(item_types=items):
                return [self.value(item, name) for item in items]
            case inspect.DictType():
                field = dice.choice(["rule", "order", "start", "text", "weight", "trials"])
                return {field: dice.choice([*WORDS.get(field, ["1"]), 2])}
            case inspect.LiteralType(values=choices):
                return dice.choice(choices)
            case inspect.IntType(ge=low, le=high):
                return dice.choice([low or 0, 1, 2, 3, dice.randrange(120), high or 4])
            case inspect.FloatType(ge=low, le=high):
                return dice.choice([low or 0, 0.7, 0.7, 1, 20, high or 2])
            case inspect.StrType() if name in ("state", "cue"):
                return "".join(dice.choices("01", k=self.size))
            case inspect.StrType():
                return dice.choice(WORDS.get(name, ["1", "3", "x"]))
            case inspect.BoolType():
                return dice.random() < 0.3
        return None
