import json
from base64 import b64decode
from urllib.parse import parse_qsl, urlsplit

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from hopfield_lab.core import hinit, hrec, perturb, preset, recall, train
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.runs import timeline
from hopfield_lab.webapp.runs.links import from_query
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.sockets.connection import REQUEST_BURST
from hopfield_lab.webapp.web.messages import parse
from tests import oracle
from tests.webapp.tab import Tab, recipe_of, tick

Y = hinit()[-1]
WEIGHTS = [[float(w) for w in row] for row in oracle.hebb(oracle.flat(Y))]
NOISY = {"start": "3", "seed": 7, "pmax1": 0.7, "pmax2": 0.7}


def cells_of(bits):
    return [1 if bit == "1" else -1 for bit in bits]


def damage_of(snapshot):
    return parse(recipe_of(snapshot), Recipe).damage


def steps(tab, count):
    for _ in range(count):
        snapshot = tab.do("step")
    tab.heard()
    return snapshot


@pytest.mark.parametrize("seed", range(5))
def test_streamed_flips_obey_the_equations(app, tab, seed):
    y = cells_of(tab.do("setup", {**NOISY, "seed": seed})["state"])
    energy, seq = oracle.weight_energy(WEIGHTS, y), 0
    tab.do("play", speed=7)
    tick(app, 30)
    *streamed, (last, settled) = tab.heard()
    for event, message in streamed:
        assert (event, message["seq"]) == ("flips", seq)
        for j, reported in zip(message["neurons"], message["energies"], strict=True):
            assert oracle.activation(oracle.dot(WEIGHTS[j], y), y[j]) == -y[j]
            y[j] *= -1
            assert reported == pytest.approx(oracle.weight_energy(WEIGHTS, y))
            assert reported < energy
            energy, seq = reported, seq + 1
    assert (last, cells_of(settled["state"])) == ("settled", y)
    assert all(oracle.activation(oracle.dot(WEIGHTS[j], y), y[j]) == y[j] for j in range(120))


def test_one_seed_gives_one_run_in_the_socket_python_and_the_command(tab):
    assert tab.do("setup", patterns="lab", start="3", seed=7)["state"] == to_bits(Y[3])
    cue = tab.do("perturb", pmax1=0.75, pmax2=0.75)["state"]
    flips, settled = tab.finish()
    recognised, _, perturbed = hrec(Y, 0.75, 0.75, 4, 100, seed=7)
    printed = CliRunner().invoke(main, ["recall", "--pattern", "3", "--seed", "7", "--json"])
    report = json.loads(printed.stdout)
    assert cue == to_bits(perturbed) == report["perturbed"]
    assert flips == recall(train(Y), perturbed, 7).flips == report["flips"]
    assert settled["state"] == to_bits(recognised) == report["recognised"]
    assert tab.do("perturb", pmax1=0.75, pmax2=0.75)["state"] != cue


def test_at_a_watching_speed_each_flip_goes_out_alone_and_on_time(hub, tab):
    tab.do("setup", NOISY)
    tab.do("play", speed=20)
    for millisecond in range(999):
        hub.clock.tick(100 + millisecond / 1000)
    assert [len(message["neurons"]) for _, message in tab.heard()] == [1] * 20


def test_pausing_stepping_and_seeking_never_change_the_run(app, tab):
    tab.do("setup", NOISY)
    flips, settled = tab.finish()
    tab.do("setup", NOISY)
    tab.do("play", speed=3)
    tick(app, 3)
    paused = tab.do("pause")
    tick(app, 3)
    assert tab.do("snapshot")["seq"] == paused["seq"] == 7
    for _ in range(9):
        tab.do("step", unit="update")
    steps(tab, 4)
    assert tab.do("seek", seq=5)["length"] > 10
    rest, again = tab.finish(speed=1_000_000)
    assert (rest, again["verdict"]) == (flips[5:], settled["verdict"])
    assert tab.do("seek", seq=3)["verdict"] is None
    assert tab.do("seek", seq=len(flips))["verdict"] == settled["verdict"]
    assert tab.do("history", seq=0)["neurons"] == flips


def test_one_update_can_leave_a_neuron_as_it_was(tab):
    before = tab.do("setup", start="3", seed=1)
    after = tab.do("step", unit="update")
    assert (after["state"], after["time"], after["seq"]) == (before["state"], 1, 0)
    seen = tab.do("inspect", neuron=after["neuron"])
    assert seen["before"] == seen["after"]


def test_an_edit_in_mid_run_is_kept_in_the_log(app, tab):
    first = tab.do("setup", NOISY)
    tab.do("play", speed=5)
    tick(app, 2)
    edited = tab.do("edit", cells=list(range(100, 120)), value=-1)
    assert (edited["run"], edited["playing"], edited["seq"]) == (first["run"], True, 6)
    assert edited["state"][100:] == "0" * 20
    assert edited["energy"] == pytest.approx(
        oracle.weight_energy(WEIGHTS, cells_of(edited["state"]))
    )
    tab.heard()
    after, settled = tab.finish()
    assert tab.do("seek", seq=0)["state"] == first["state"]
    replayed, again = tab.finish()
    assert (replayed[6:], again["state"]) == (after, settled["state"])


def test_an_edit_in_the_past_forgets_what_followed(tab):
    tab.do("setup", NOISY)
    tab.finish()
    state = tab.do("seek", seq=4)["state"]
    edited = tab.do("edit", cells=[0], value=1 if state[0] == "0" else -1)
    assert (edited["length"], edited["verdict"]) == (4, None)


def test_an_edit_after_the_end_starts_a_new_run(tab):
    tab.do("setup", start="3", seed=1)
    assert tab.finish()[1]["verdict"]["flips"] == 0
    edited = tab.do("edit", cells=[0, 1], value=-1)
    assert edited["cue"] == edited["state"] == "00" + to_bits(Y[3])[2:]
    flips, settled = tab.finish()
    assert (sorted(flips), settled["verdict"]["damaged"]) == ([0, 1], 2)


@pytest.mark.parametrize("order", ["random", "synchronous"])
def test_a_new_connection_resumes_from_the_recipe(app, tab, order):
    tab.do("setup", {**NOISY, "order": order, "temperature": 0.6, "max_sweeps": 12})
    steps(tab, 2)
    tab.do("edit", cells=[5, 6, 7, 8, 9], value=1)
    steps(tab, 2)
    tab.do("heat", temperature=0.5, cool_down=4)
    left = steps(tab, 1)
    other = Tab(app)
    resumed = other.do("restore", recipe_of(left))
    for name in ("state", "seq", "time", "edits", "temperature"):
        assert resumed[name] == left[name]
    (flips, settled), (same_flips, same_settled) = tab.finish(), other.finish()
    assert (flips, settled["verdict"]) == (same_flips, same_settled["verdict"])
    assert settled["verdict"]["kind"] != "limit"


@pytest.mark.parametrize("rule", RULES)
def test_the_inspector_explains_each_flip(tab, rule):
    before = tab.do("setup", {**NOISY, "rule": rule, "threshold": 0.01})
    after = steps(tab, 1)
    steps(tab, 5)
    seen = tab.do("inspect", seq=1)
    net = train(Y, rule, 0.01).net_input(cells_of(before["state"]))[after["neuron"]]
    assert (seen["neuron"], seen["after"]) == (after["neuron"], -seen["before"])
    assert seen["net"] == pytest.approx(net) == seen["up"] + seen["down"] - 0.01
    assert len(seen["pushes"]) == (120 if RULES[rule].has_weights else 8)
    assert before["energy"] - after["energy"] == pytest.approx(2 * abs(net))


def test_verdicts_reach_the_page(tab):
    def verdict(**setup):
        tab.do("setup", {"start": "3", "seed": 1, **setup})
        return tab.finish()[1]["verdict"]

    inverse = verdict(pmax1=0.1, pmax2=0.1)
    assert (inverse["kind"], inverse["pattern"], inverse["distance"]) == ("inverse", "3", 120)
    agreements = [int((pattern == Y[3]).sum()) for pattern in Y]
    assert inverse["nearest"] == preset("lab").names[agreements.index(min(agreements))]
    assert verdict(cue=to_bits(Y[0]))["kind"] == "other"
    assert verdict(cue=to_bits(Y[1] + Y[2] + Y[7] > 0))["mixture"] == "sign(1 + 2 + 9)"
    cut_short = verdict(pmax1=0.7, max_sweeps=1)
    assert (cut_short["kind"], cut_short["stop"], cut_short["nearest"]) == (
        "recalled",
        "limit",
        "3",
    )
    assert verdict(temperature=2, max_sweeps=1)["kind"] == "limit"
    one_wrong = to_bits(preset("random-1x2-1-0").cells * np.int8([1, -1]))
    cycle = verdict(patterns="random-1x2-1-0", start="1", order="synchronous", cue=one_wrong)
    assert (cycle["kind"], len(cycle["other_state"])) == ("cycle", 2)


def test_a_pattern_that_is_not_held_gets_a_checked_remedy(tab):
    assert tab.do("setup", patterns="alphabet")["stable"][0] == "0"
    found = tab.do("diagnose", name="A")
    assert "1" in found["objecting"]
    assert len(found["alike"]) == 3
    assert tab.do("change", setup=found["remedy"]["setup"])["stable"][0] == "1"


def test_an_endless_run_has_bounded_memory_and_stays_the_same_run(app, hub, tab, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    tab.do("setup", start="3", seed=2, temperature=1.5, max_sweeps=30)
    flips, _ = tab.finish()
    assert flips == recall(train(Y), Y[3], 2, temperature=1.5, max_sweeps=30).flips
    assert tab.do("snapshot")["length"] < 200 < len(flips)


def test_a_very_long_run_keeps_its_own_start_and_totals(app, tab, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    first = tab.do("setup", {**NOISY, "temperature": 1.5, "max_sweeps": 30})
    flips, settled = tab.finish()
    last = tab.do("snapshot")
    damaged = sum(a != b for a, b in zip(first["cue"], first["original"], strict=True))
    assert (settled["verdict"]["flips"], settled["verdict"]["damaged"]) == (len(flips), damaged)
    assert (last["cue"], damage_of(last)) == (first["cue"], "noise")
    assert last["length"] <= 100 < len(flips)

    assert Tab(app).do("restore", recipe_of(last))["verdict"] == settled["verdict"]
    assert tab.finish(speed=77)[0] == flips
    assert tab.do("snapshot")["setup"] == last["setup"]
    assert tab.do("change", setup={"rule": "projection"})["state"] == first["cue"]


def shared(app, snapshot):
    """A tab that has opened the run's link, and the flips that the link says it skips."""
    asked = {"setup": snapshot["setup"], "edits": snapshot["edits"]}
    answer = app.test_client().post("/share", json=asked).json
    query = dict(parse_qsl(urlsplit(answer["url"]).query))
    other = Tab(app)
    other.do("restore", msgspec.json.decode(msgspec.json.encode(from_query(query))))
    return other, answer["skipped_flips"]


@pytest.mark.parametrize("start", [{}, {"since": 130, "cool_from": 2, "cool_down": 25}])
def test_a_very_long_run_is_shared_and_replayed_from_its_own_start(app, tab, monkeypatch, start):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    tab.do("setup", {**NOISY, "temperature": 1.5, "max_sweeps": 30, **start})
    flips, settled = tab.finish()
    other, skipped = shared(app, tab.do("snapshot"))
    assert len(flips) > 200 and skipped == 0
    for again, ending in (other.finish(), tab.finish()):
        assert (again, ending["verdict"]) == (flips, settled["verdict"])


@pytest.mark.parametrize("most_edits", [0, 200])
@pytest.mark.parametrize("change", [("heat", {"temperature": 2}), ("draw", {"state": "1" * 120})])
def test_a_very_long_run_with_edits_says_where_its_link_begins(
    app, tab, monkeypatch, change, most_edits
):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    monkeypatch.setattr(timeline, "MAX_EDITS", most_edits)
    tab.do("setup", {**NOISY, "temperature": 1.5, "max_sweeps": 30})
    steps(tab, 2)
    tab.do(*change)
    flips, settled = tab.finish()
    last = tab.do("snapshot")
    other, skipped = shared(app, last)
    assert skipped > 200 and last["setup"]["checkpoint"]["edits"] == 1
    for again, ending in (other.finish(), tab.finish()):
        assert (again, ending["verdict"]) == (flips[skipped - 2 :], settled["verdict"])


def test_a_cue_is_by_hand_only_if_somebody_drew_it(app, tab):
    assert damage_of(tab.do("setup", {**NOISY, "cue": "01" * 60})) == "cue"
    drawn = tab.do("edit", cells=[0], value=1)
    assert damage_of(drawn) == damage_of(shared(app, drawn)[0].do("snapshot")) == "hand"
    assert damage_of(tab.do("change", setup={"rule": "storkey"})) == "hand"
    tab.finish()
    assert damage_of(tab.do("heat", temperature=0.1)) == "cue"
    tab.do("draw", state="0" * 120)
    assert damage_of(tab.do("change", setup={"cue": "1" * 120})) == "cue"
    tab.do("draw", state="0" * 120)
    assert "drawn" not in tab.do("perturb")["setup"]


def test_the_csv_of_a_very_long_run_ends_on_its_last_flip(app, tab, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    tab.do("setup", {**NOISY, "temperature": 1.5, "max_sweeps": 30})
    flips, settled = tab.finish()
    file = app.test_client().post("/export/run/csv", json=recipe_of(tab.do("snapshot")))
    number, _, neuron, _, _, value, *_ = file.text.splitlines()[-1].split(",")
    assert (int(number), int(neuron) - 1) == (len(flips), flips[-1])
    assert int(value) == cells_of(settled["state"])[flips[-1]]


def test_a_link_that_begins_late_can_have_its_cue_changed(tab):
    tab.do("setup", cue="0" * 120, since=17)
    assert tab.do("edit", cells=[0], value=1)["cue"] == "1" + "0" * 119


def test_a_very_long_run_remembers_that_it_was_edited(tab, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FLIPS", 100)
    first = tab.do("setup", {**NOISY, "temperature": 1.5, "max_sweeps": 30})
    tab.do("draw", state="10"[int(steps(tab, 2)["state"][0])] * 120)
    flips, settled = tab.finish()
    last = tab.do("snapshot")
    assert (last["edits"], last["cue"], damage_of(last)) == ([], first["cue"], "hand")
    assert settled["verdict"]["flips"] == 2 + len(flips)


def test_noise_a_rerun_and_a_change_by_hand_are_told_apart(tab):
    first = tab.do("setup", NOISY)
    flips, _ = tab.finish()
    assert damage_of(tab.do("change", setup={"rule": "storkey"})) == "noise"
    rerun = tab.do("change", setup={"rule": "hebb", "seed": 8, "noise_seed": 7})
    assert (damage_of(rerun), rerun["cue"]) == ("rerun", first["cue"])
    assert flips != tab.finish()[0] == recall(train(Y), cells_of(first["cue"]), 8).flips
    assert damage_of(tab.do("change", setup={"tie": "plus"})) == "rerun"
    assert damage_of(tab.do("change", setup={"start": "4"})) == "noise"
    assert damage_of(tab.do("draw", state="0" * 120)) == "hand"
    assert damage_of(tab.do("perturb")) == "noise"
    steps(tab, 2)
    assert damage_of(tab.do("heat", temperature=0.1)) == "noise"
    assert damage_of(tab.do("draw", state="1" * 120)) == "hand"


def test_a_cue_that_is_not_stored_starts_as_it_is_and_has_no_original(tab):
    noisy = tab.do("setup", {**NOISY, "off": [7]})
    assert tab.do("change", setup={"start": "4"})["setup"]["pmax1"] == 0.7
    cue = tab.do("change", setup={"start": "9"})
    assert (cue["state"], cue["original"]) == (to_bits(Y[7]), None)
    assert not {"damaged", "errors"} & tab.finish()[1]["verdict"].keys()
    asked = tab.do("change", setup={"start": "9", "pmax1": 0.7, "pmax2": 0.7})
    assert asked["state"] == to_bits(perturb(Y[7], 0.7, 0.7, noisy["setup"]["seed"]))


def test_each_edit_has_its_energy_on_any_connection(app, tab):
    tab.do("setup", NOISY)
    energies = []
    for cell in (0, 1):
        value = -cells_of(steps(tab, 3)["state"])[cell]
        state = tab.do("edit", cells=[cell], value=value)["state"]
        energies.append(oracle.weight_energy(WEIGHTS, cells_of(state)))
    last = steps(tab, 3)
    assert Tab(app).do("restore", recipe_of(last))["edit_energies"] == pytest.approx(energies)


def test_an_edit_can_be_made_at_the_start_of_a_run_that_has_ended(tab):
    tab.do("setup", start="3", seed=1)
    tab.do("edit", cells=[0], value=-1)
    tab.finish()
    assert not tab.ask("edit", cells=[120], value=-1, at_start=True)["ok"]
    assert tab.do("snapshot")["verdict"]
    edited = tab.do("edit", cells=[1], value=-1, at_start=True)
    assert edited["cue"] == edited["state"] == "00" + to_bits(Y[3])[2:]


def test_updates_that_changed_nothing_are_restored_wherever_the_cursor_is(app, tab):
    tab.do("setup", NOISY)
    tab.finish()
    tab.do("seek", seq=0)
    for _ in range(125):
        left = tab.do("step", unit="update")
        resumed = Tab(app).do("restore", {**recipe_of(left), "cursor_time": left["time"]})
        for name in ("state", "seq", "time", "neuron", "length", "verdict"):
            assert resumed[name] == left[name]


def test_a_hot_neuron_is_said_to_flip_only_if_it_did(tab):
    before = tab.do("setup", {**NOISY, "temperature": 2, "cool_down": 1})
    against_the_push = 0
    for _ in range(120):
        after = tab.do("step", unit="update")
        neuron, flipped = after["neuron"], after["seq"] > before["seq"]
        seen = tab.do("inspect", {"seq": after["seq"]} if flipped else {"neuron": neuron})
        values = [cells_of(each["state"])[neuron] for each in (before, after)]
        assert [seen["before"], seen["after"], seen["stayed"]] == [*values, not flipped]
        assert seen["temperature"] == 2
        against_the_push += seen["stayed"] and seen["net"] * seen["after"] < 0
        before = after
    assert against_the_push


def test_the_command_says_where_a_run_ended_and_why_it_stopped():
    arguments = ["recall", "--pattern", "3", "--seed", "1", "--max-sweeps", "1"]
    printed = CliRunner().invoke(main, arguments).output
    assert 'Recognised "3". The run stopped at the sweep limit.' in printed


def test_any_number_of_edits_still_fits_in_a_message(app, tab):
    tab.do("setup", NOISY)
    steps(tab, 3)
    for count in range(300):
        last = tab.do("edit", cells=list(range(120)), value=1 if count % 2 else -1)
    assert len(json.dumps(recipe_of(last))) < 60_000
    assert Tab(app).do("restore", recipe_of(last))["state"] == "1" * 120


def test_tabs_do_not_disturb_each_other_and_a_closed_one_costs_nothing(app, hub, tab):
    other = Tab(app)
    still = other.do("setup", NOISY)
    idle_tasks = len(hub.clock)
    tab.do("setup", NOISY)
    tab.do("play", speed=1)
    tick(app, 2)
    assert (other.heard(), other.do("snapshot")) == ([], still)
    tab.client.disconnect()
    tick(app)
    assert (len(hub.clock), len(hub.connections)) == (idle_tasks, 1)


@pytest.mark.parametrize(
    ("event", "message", "named"),
    [
        ("setup", {"patterns": "nope"}, "patterns"),
        ("setup", {"start": "7"}, "start"),
        ("setup", {"seed": -1}, "Seed"),
        ("setup", {"rule": "oja"}, "rule"),
        ("setup", {"order": "any"}, "order"),
        ("setup", {"max_sweeps": 0}, "Sweep limit (it)"),
        ("setup", {"off": [8]}, "off"),
        ("setup", {"cue": "101"}, "cue"),
        ("setup", {"colour": "red"}, "colour"),
        ("setup", {"rule": "dense", "self_connections": True}, "self_connections"),
        ("setup", "lab", "message"),
        ("change", {"setup": {"threshold": "high"}}, "Threshold θ"),
        ("perturb", {"pmax1": 75}, "pmax1"),
        ("edit", {"cells": [1, 120], "value": 1}, "cells"),
        ("edit", {"cells": [1], "value": 0}, "value"),
        ("edit", {"value": 1}, "cells"),
        ("draw", {"state": "12"}, "state"),
        ("play", {"speed": 0}, "speed"),
        ("seek", {"seq": 99}, "seq"),
        ("inspect", {"neuron": 500}, "neuron"),
        ("restore", {"edits": [{"time": 10**6, "cells": [1]}]}, "edits"),
        ("explode", {}, "explode"),
    ],
)
def test_a_bad_request_names_its_field_and_changes_nothing(tab, event, message, named):
    tab.do("setup", NOISY)
    before = steps(tab, 2)
    answer = tab.ask(event, message)
    assert answer["ok"] is False
    assert named in answer["error"]["message"]
    assert tab.do("snapshot") == before


def test_errors_come_in_the_tabs_language(app):
    answer = Tab(app, query_string="lang=ro").ask("change", setup={"threshold": 1000.5})
    assert answer["error"]["message"] == (
        "Pragul θ trebuie să fie un număr între -1000 și 1000, nu 1000,5."
    )


def test_the_rate_limit_is_for_one_connection(app, tab):
    refused = (tab.ask("pause") for _ in range(REQUEST_BURST * 5))
    assert next(each for each in refused if not each["ok"])["error"]["code"] == "rate"
    assert Tab(app).ask("pause")["ok"]


@pytest.mark.parametrize("seen", [0, 1, 7])
@pytest.mark.parametrize("seconds", [1, 9], ids=["playing", "ended"])
def test_one_request_does_what_seek_edit_and_play_do(app, seen, seconds):
    one, three = tabs = Tab(app), Tab(app)
    for tab in tabs:
        tab.do("setup", NOISY)
        tab.do("play", speed=10)
    tick(app, 1 + seconds)
    click = {"cells": [0], "value": -cells_of(three.do("seek", seq=seen)["state"])[0]}
    three.do("edit", click)
    expected = three.do("play", speed=5)
    answer = one.do("edit", **click, run=one.do("snapshot")["run"], seq=seen, speed=5)
    assert answer | {"run": ""} == expected | {"run": ""}
    one.heard()
    tick(app)
    assert one.heard()[0][1]["seq"] == seen


def test_a_click_after_the_last_flip_is_part_of_the_run(tab):
    run = tab.do("setup", NOISY)["run"]
    _, ended = tab.finish()
    value = -cells_of(ended["state"])[0]
    answer = tab.do("edit", cells=[0], value=value, run=run, seq=ended["seq"], speed=5)
    assert (answer["run"], answer["edits"][0]["seq"]) == (run, ended["seq"])


def test_a_click_meant_for_an_older_run_lands_at_the_cursor(tab):
    tab.do("setup", NOISY)
    before = steps(tab, 4)
    assert not tab.ask("edit", cells=[120], value=1, seq=1, speed=5)["ok"]
    assert tab.do("snapshot") == before
    answer = tab.do("draw", state="1" * 120, run="older", seq=1)
    assert (answer["seq"], answer["playing"]) == (4, False)


def test_new_noise_can_play_at_once(tab):
    assert not tab.do("perturb")["playing"]
    assert tab.do("perturb", speed=3)["speed"] == 3
    tick(tab.app)
    assert [event for event, _ in tab.heard()] == ["flips"]


def watch(tab, speed=20, seconds=10):
    """The news of a run, from a clock that ticks a hundred times a second."""
    tab.do("play", speed=speed)
    with pytest.MonkeyPatch.context() as patch:
        # The time that a frame really takes must not count on a made-up clock.
        patch.setattr("hopfield_lab.webapp.sockets.streams.FAIR_WAIT", 0)
        patch.setattr("hopfield_lab.webapp.runs.player.MOST_SECONDS_A_FRAME", 60)
        for hundredths in range(1, 100 * seconds):
            tab.app.extensions["hub"].clock.tick(hundredths / 100)
    return [payload for _, payload in tab.heard()]


@pytest.mark.parametrize("rule", ["hebb", "dense"])
@pytest.mark.parametrize("neuron", [None, 17])
def test_the_inspectors_numbers_come_with_some_flips_and_with_the_end(tab, rule, neuron):
    tab.do("inspector", neuron=neuron)
    tab.do("setup", {**NOISY, "rule": rule})
    news = watch(tab)
    sent = [each["inspection"] for each in news if "inspection" in each]
    assert 4 <= len(sent) <= 2 + len(news) / 8 and "inspection" in news[-1]
    for each in sent:
        asked = tab.do("inspect", neuron=neuron, seq=each["seq"])
        pushes, exact = each.pop("pushes"), np.array(asked["pushes"])
        assert each.items() <= asked.items()
        if rule == "hebb":
            drawn = np.frombuffer(b64decode(pushes), np.int8)
            assert np.allclose(drawn, 127 * exact / np.abs(exact).max(), atol=0.51)
        else:
            assert pushes == asked["pushes"]


def test_a_chosen_neurons_numbers_come_with_its_own_flip(tab):
    tab.do("setup", NOISY)
    second = watch(tab)[1]["neurons"]
    tab.do("inspector", neuron=second[0])
    tab.do("setup", NOISY)
    first, own, third, *_ = watch(tab)
    assert own["neurons"] == second and "inspection" not in third
    assert own["inspection"]["before"] == first["inspection"]["after"]


def test_a_large_grid_gets_its_map_once_a_second(tab):
    tab.do("setup", patterns="random-64x64-3-1", pmax1=0.7, seed=1)
    tab.do("inspector")
    sent = [each["inspection"] for each in watch(tab, seconds=3) if "inspection" in each]
    assert len(sent) == 3 and len(json.dumps(sent[0])) < 6000


def test_a_snapshot_explains_the_last_update_until_the_inspector_is_closed(tab):
    assert "neuron" not in tab.do("inspector")
    assert tab.do("setup", start="3", seed=1)["inspection"] is None
    stepped = tab.do("step", unit="update")
    assert stepped["inspection"]["stayed"] and stepped["inspection"]["neuron"] == stepped["neuron"]
    assert tab.do("inspector", neuron=119)["neuron"] == 119
    assert tab.do("setup", patterns="random-3x3-2-1")["inspection"] is None
    tab.do("inspector", on=False)
    tab.do("setup", NOISY)
    assert "pushes" not in str(watch(tab))


def test_the_temperature_of_a_cooling_run_comes_with_its_flips(tab):
    start = tab.do("setup", {**NOISY, "temperature": 2.0, "cool_down": 4})
    *flips, settled = watch(tab, speed=50)
    assert (start["current_temperature"], settled["current_temperature"]) == (2, 0)
    assert {each["current_temperature"] for each in flips} >= {2, 1.5, 1, 0.5}
