import csv
import io
import time
from urllib.parse import parse_qsl, urlsplit

import msgspec
import pytest
from click.testing import CliRunner

from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.features.experiments import request
from hopfield_lab.webapp.features.experiments.jobs import Jobs
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.server import event_loop, workers
from hopfield_lab.webapp.web import services
from hopfield_lab.webapp.web.i18n import catalogue
from tests.core.test_experiments import SMALL
from tests.webapp.tab import Tab, recipe_of

LONG = {"trials": 50_000}
JSON = {"Accept": "application/json"}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        event_loop.sleep(0.005)
    return found


def outcome(tab, first):
    """The last report, with each row as a dictionary."""
    reports = [first]

    def over():
        reports.extend(news for event, news in tab.heard() if event == "experiment_progress")
        return "error" in reports[-1] or reports[-1]["done"] == reports[-1]["total"]

    wait_until(over)
    keys = [*first["columns"], "pick", "summary"]
    rows = [dict(zip(keys, row, strict=True)) for row in reports[-1]["rows"]]
    return {**reports[-1], "rows": rows}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_page_python_and_command_agree_and_a_trial_opens_in_the_lab(app, tab, name):
    order = {"name": name, "setup": {"seed": 9, "rule": "storkey"}, "settings": SMALL[name]}
    expected = run_experiment(name, seed=9, rule="storkey", **SMALL[name]).rows
    rows = outcome(tab, tab.do("experiment", order))["rows"]
    columns = EXPERIMENTS[name].columns
    rows.sort(key=lambda row: row["summary"])
    assert [{key: row[key] for key in columns} for row in rows] == expected

    options = [f"--{key}={value}" for key, value in SMALL[name].items()]
    ran = CliRunner().invoke(main, ["experiment", name, "--seed=9", "--rule=storkey", *options])
    as_text = [{k: "" if v is None else str(v) for k, v in row.items()} for row in expected]
    assert list(csv.DictReader(io.StringIO(ran.stdout))) == as_text
    assert "trials" in ran.stderr

    pick = [row["pick"] for row in rows if row["pick"]][-1]
    listed = app.test_client().post("/experiments/trials", json={"request": order, "pick": pick})
    trial = listed.json["trials"][-1]
    query = dict(parse_qsl(urlsplit(trial["link"]).query, keep_blank_values=True))
    recipe = msgspec.json.decode(msgspec.json.encode(links.from_query(query)))
    assert tab.do("restore", recipe)["state"] == trial["cue"]
    _, settled = tab.finish()
    assert settled["state"] == trial["state"]
    assert settled["verdict"]["kind"] == trial["verdict"]["kind"]


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 3])
def test_the_number_of_workers_changes_nothing(tab, monkeypatch, size):
    monkeypatch.setattr(workers, "WORKERS", size)
    monkeypatch.setattr(workers, "run", workers.Pool(size).run)
    rows = outcome(tab, tab.do("experiment", name="attractors", settings={"trials": 5000}))["rows"]
    expected = run_experiment("attractors", trials=5000).rows
    assert [(row["state"], row["count"]) for row in rows] == [
        (r["state"], r["count"]) for r in expected
    ]


def test_identical_requests_share_a_job_until_the_last_has_left(app, tab):
    jobs, other = services.get(Jobs, app), Tab(app)
    tab.do("experiment", settings=LONG)
    other.do("experiment", settings=LONG, setup={"seed": 1, "start": "3"})
    (job,) = jobs.running.values()
    tab.do("experiment_cancel")
    assert 0 < wait_until(other.heard)[0][1]["done"] < job.total
    assert tab.heard() == []
    other.client.disconnect()
    assert (jobs.running, job.error.code) == ({}, "cancelled")


def test_a_finished_result_is_answered_at_once(app, tab):
    outcome(tab, tab.do("experiment", settings={"trials": 5}))
    again = Tab(app).do("experiment", settings={"trials": 5})
    assert again["done"] == again["total"] == 440


def test_a_workers_death_is_explained_and_a_new_try_works(tab):
    first = tab.do("experiment", settings=LONG)
    while not (news := [each for _, each in tab.heard() if "error" in each]):
        for worker in workers.pool.workers:
            if worker.process:
                worker.process.kill()
        event_loop.sleep(0.05)
    assert (news[0]["query"], news[0]["error"]["code"]) == (first["query"], "worker")
    assert outcome(tab, tab.do("experiment", settings={"trials": 6}))["done"] == 528


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"settings": {"trials": 1_000_000}}, "would fit with Trials for each point set to 50000"),
        ({"name": "magic"}, "experiment must be one of"),
        ({"settings": {"steps": [1]}}, "Steps along an axis must be a whole number"),
        ({"settings": {"compare": {"a": 1}}}, "Compare with must be one of"),
        ({"setup": {"patterns": "nothing"}}, "names no set"),
        (
            {"setup": {"max_sweeps": 10**9}},
            "Sweep limit (it) must be a whole number from 1 to 1000,",
        ),
        ({"setup": {"max_sweeps": 0}}, "from 1 to 1000, not 0."),
        (
            {"settings": {"max_noise": 1.5}},
            "Most noise (%) must be a number from 1 to 100, not 150.",
        ),
        ({"settings": {"max_noise": 2}}, "from 1 to 100, not 200."),
        ({"settings": {"max_noise": "x"}}, "from 1 to 100, not 'x'."),
    ],
)
def test_refusals_name_their_cause(app, tab, order, cause):
    assert cause in tab.ask("experiment", order)["error"]["message"]
    assert services.get(Jobs, app).running == {}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_page_names_a_setting_by_its_label_and_the_command_by_its_name(app, name):
    for key, parameter in EXPERIMENTS[name].parameters.items():
        wrong = -7.5 if parameter.number_type else "?"
        order = {"name": name, "settings": {key: wrong}}
        answer = app.test_client().post("/experiments/share?lang=ro", json=order, headers=JSON)
        message = answer.json["error"]["message"]
        assert message.startswith(catalogue("ro")[parameter.label])
        assert message.endswith(
            {"share": "-750.", "whole": "-7,5.", "number": "-7,5."}.get(parameter.kind, "'?'.")
        )
        option = f"--{key.replace('_', '-')}={-7 if parameter.number_type else '?'}"
        assert f"{key} must be" in CliRunner().invoke(main, ["experiment", name, option]).stderr


@pytest.mark.parametrize(
    "pick", [{"blocks": [5]}, {"blocks": []}, {"first": -1}, {"count": 0}, {"count": 10**30}]
)
def test_a_bad_pick_is_refused(app, pick):
    asked = {"request": {}, "pick": pick}
    answer = app.test_client().post("/experiments/trials", json=asked, headers=JSON)
    assert (answer.status_code, answer.json["error"]["code"]) == (400, "invalid")


def test_the_landscape_draws_the_students_run_with_its_edits_and_so_does_its_link(hub, tab):
    tab.do("setup", start="4", seed=3, pmax1=0.7, pmax2=0.7)
    tab.do("step")
    run = recipe_of(tab.do("edit", cells=list(range(20)), value=1))
    _, settled = tab.finish()
    first = tab.do("experiment", name="landscape", run=run, settings={"trials": 1})
    path = [row for row in outcome(tab, first)["rows"] if row["kind"] == "path"]
    assert (first["has_run"], first["settings"]["first"]) == (True, "4")
    assert path[-1]["flips"] == settled["verdict"]["flips"]
    network = hub.networks.get(Setup()).network
    state = [int(bit) * 2 - 1 for bit in settled["state"]]
    assert path[-1]["energy"] == pytest.approx(network.energy(state))

    linked = request.from_query(dict(parse_qsl(first["query"], keep_blank_values=True)))
    assert linked.to_query(linked.experiment(hub.networks)) == first["query"]


@pytest.mark.parametrize("cut_short", [{"max_sweeps": 1}, {"temperature": 0.2, "max_sweeps": 4}])
def test_the_curve_for_a_class_agrees_with_the_verdicts_of_runs_cut_short(app, cut_short):
    asked = {"setup": cut_short, "pattern": "3"}
    points = app.test_client().post("/experiments/curve", json=asked).json["points"]
    verdicts = run_experiment("confusion", pattern="3", noise=0.25, **cut_short).rows[0]
    assert (points[10]["x"], verdicts["kind"]) == (0.25, "recalled")
    assert points[10]["y"] == pytest.approx(verdicts["share"], abs=0.05)


def test_a_link_that_release_0_1_made_gives_the_same_runs(hub):
    query = "name=temperature&trials=4&sweeps=25&sizes=1024&max_temperature=0.8&steps=3&seed=1"
    experiment, tally = request.from_query(dict(parse_qsl(query))).experiment(hub.networks), {}
    for chunk in experiment.chunks():
        experiment.add(tally, experiment.run(chunk))
    assert [row.values["overlap"] for row in experiment.table(tally)] == [
        1.0,
        0.466667,
        0.970833,
        0.045833,
        0.033333,
        -0.05,
        1.0,
        0.439453,
        0.984375,
        -0.033203,
        0.726562,
        -0.375977,
    ]


def test_the_curve_for_a_class(app):
    answer = app.test_client().post("/experiments/curve", json={"setup": {"seed": 77}})
    points = {point["x"]: point["y"] for point in answer.json["points"]}
    assert [points[0], points[0.25], points[0.4]] == pytest.approx([1, 0.981, 0.409], abs=0.02)


def test_a_labs_link_with_too_many_sweeps_opens_so_that_they_can_be_lowered(app):
    page = app.test_client().get("/experiments?name=noise&rule=storkey&max_sweeps=5000").text
    assert "link_error" not in page
    assert '"max_sweeps": 5000' in page
