"""Every generated task can be solved, and each mistake gets its own hint."""

from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.worksheet.numbers import read_number
from hopfield_lab.webapp.features.worksheet.sheet import problem_for
from hopfield_lab.webapp.features.worksheet.sheet_file import built_in, read_sheet
from hopfield_lab.webapp.features.worksheet.tasks import KINDS
from hopfield_lab.webapp.features.worksheet.tasks.base import Answer, Mistake, run_answer
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.runs.recipe import Edit, Recipe

MODELS = Networks(lambda name: None)
EVERY_KIND = "title = 'All'\n" + "".join(f"[[task]]\nkind = '{k}'\ntitle = 'A'\n" for k in KINDS)
# A kind that the built-in sheet does not use is tested with its default fields.
TASKS = {task.kind: task for task in read_sheet(EVERY_KIND, str, "en").tasks + built_in().tasks}
SEEDS = 60
RUN_KINDS = [kind for kind, definition in KINDS.items() if definition.takes_run]


def pose(kind, seed=0):
    return problem_for(MODELS, TASKS[kind], f"student {seed}")


def hint(problem, answer):
    with pytest.raises(Mistake) as caught:
        problem.mark(answer)
    return str(caught.value)


def retyped(problem, **values):
    [answer] = problem.solve()
    return replace(answer, values=answer.values | {k: str(v) for k, v in values.items()})


def test_the_built_in_sheet_fills_two_hours_in_both_languages():
    tasks = built_in().tasks
    assert " ".join(task.kind for task in tasks) == (
        "weight net_input recover energy half_noise which_noise "
        "inverse spurious morph overload cycle writing"
    )
    assert sum(task.points for task in tasks) == 100
    assert 110 <= sum(task.minutes for task in tasks) <= 120
    assert all(set(text) == {"en", "ro"} for t in tasks for text in (t.title, t.text, t.guide))


@pytest.mark.slow
@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"writing"}))
def test_every_student_gets_a_solvable_task_of_their_own(kind):
    for seed in range(SEEDS):
        problem, runs = pose(kind, seed), {}
        answers = problem.solve()
        assert len(answers) == problem.parts
        for answer in answers:
            runs |= problem.mark(replace(answer, runs=runs)).runs
        assert len(runs) == (problem.parts if problem.takes_run else 0)
    assert len({pose(kind, seed).setup for seed in range(SEEDS)}) == SEEDS


@pytest.mark.parametrize("kind", RUN_KINDS)
def test_the_untouched_lab_solves_nothing_but_a_recovery(kind):
    passes = 0
    for seed in range(20):
        problem = pose(kind, seed)
        try:
            problem.mark(
                Answer({"before": "1", "after": "2", "why": "a"}, Recipe(setup=problem.setup))
            )
            passes += 1
        except InputError:
            pass
    assert passes >= 15 if kind == "recover" else passes == 0


@pytest.mark.parametrize("kind", RUN_KINDS)
def test_another_students_run_is_refused(kind):
    for seed in range(5):
        with pytest.raises(InputError, match="not from your own task"):
            pose(kind, seed).mark(pose(kind, seed + 1).solve()[0])


@pytest.mark.parametrize(
    "kind, forgery",
    [
        ("recover", {"rule": "projection"}),
        ("recover", {"cue": "1" * 120}),
        ("inverse", {"threshold": 0.5}),
        ("spurious", {"max_sweeps": 1}),
        ("spurious", {"off": (0,)}),
        ("morph", {"seed": 1}),
        ("morph", {"since": 120}),
        ("cycle", {"patterns": "tiny"}),
        ("overload", {"temperature": 1.0}),
    ],
)
def test_a_run_on_other_settings_is_refused(kind, forgery):
    problem = pose(kind)
    with pytest.raises(InputError, match=f"fixes the setting {next(iter(forgery))}"):
        problem.mark(run_answer(problem.solve()[0].recipe.setup.changed(**forgery)))


def test_steering_a_run_by_hand_is_refused():
    problem = pose("morph")
    cells = tuple(np.flatnonzero(problem.source_cells != problem.target_cells).tolist())
    with pytest.raises(InputError, match="by itself"):
        problem.mark(Answer(recipe=Recipe(setup=problem.setup, edits=(Edit(time=1, cells=cells),))))


@pytest.mark.parametrize("seed", range(20))
def test_the_tasks_by_hand_agree_with_the_network_that_is_then_watched(seed):
    problem = pose("weight", seed)
    i, j = problem.given["table"]["stressed"]
    weights = MODELS.get(problem.setup).network.weights
    assert read_number(problem.solve()[0].values["weight"]) == pytest.approx(weights[i, j])

    problem = pose("net_input", seed)
    values, timeline = problem.solve()[0].values, problem.simulator.replay(problem.setup)
    timeline.seek(0)
    for neuron in (0, 1):
        net = timeline.model.network.net_input(timeline.run.state)[neuron]
        timeline.advance(updates=1)
        assert read_number(values[f"net{neuron + 1}"]) == pytest.approx(net)
        assert int(values[f"next{neuron + 1}"]) == timeline.run.state[neuron]
    assert [values["net1"], values["net2"]].count("0") == 1


def test_hints_for_a_weight():
    problem = next(p for p in (pose("weight", s) for s in range(SEEDS)) if p.products.sum() == 1)
    for typed, words in [
        ("1", "divides it by N"),
        ("-0,2", "signs"),
        ("0.33", "number of neurons"),
    ]:
        assert words in hint(problem, Answer({"weight": typed}))
    assert "adds −1" in hint(problem, Answer({"weight": "2/5"}))


def test_hints_for_a_tie_and_for_a_stale_state():
    problem = next(
        each
        for each in (pose("net_input", s) for s in range(SEEDS))
        if each.solve()[0].values["net2"] == "0"
    )
    assert "tie" in hint(problem, retyped(problem, next2=-problem.state[1]))
    stale = problem.couplings[1] @ problem.state / 5
    assert "new value" in hint(problem, retyped(problem, net2=stale))


def test_hints_for_the_energy():
    problem = pose("energy")
    right = problem.solve()[0].values
    assert "swapped" in hint(
        problem, retyped(problem, before=right["after"], after=right["before"])
    )
    with pytest.raises(InputError, match="minus") as refused:
        problem.mark(retyped(problem, before=right["before"][1:], after=right["after"]))
    assert not isinstance(refused.value, Mistake)  # so it costs nothing
    reasons = {hint(problem, retyped(problem, why=each)) for each in set("abcd") - {right["why"]}}
    assert len(reasons) == 3
    with pytest.raises(InputError, match="before or after the run"):
        problem.mark(Answer(right, Recipe(setup=problem.setup.changed(cue="1" * 120))))


def test_a_measured_answer_needs_ones_own_measurements():
    for kind in ("half_noise", "which_noise"):
        with pytest.raises(InputError, match="Measure") as caught:
            pose(kind).mark(Answer(pose(kind).solve()[0].values))
        assert not isinstance(caught.value, Mistake)
    problem = next(p for p in (pose("half_noise", s) for s in range(SEEDS)) if p.cells == "both")
    for typed, words in [("0,61", "pmax"), ("30", "higher"), ("48%", "lower")]:
        assert words in hint(problem, retyped(problem, noise=typed))


def test_ink_or_background_is_no_near_tie_and_goes_both_ways():
    problems = [pose("which_noise", seed) for seed in range(SEEDS)]
    assert {problem.worse for problem in problems} == {"ink", "background"}
    for problem in problems:
        ink, background = problem.solve()[0].measured.values()
        assert (background - ink if problem.worse == "ink" else ink - background) > 0.15


def test_hints_for_runs():
    def run(problem, **changes):
        return hint(problem, run_answer(problem.setup.changed(**changes)))

    assert "Too little" in run(pose("recover"), pmax2=0.95)
    assert "already" in run(pose("inverse"), pmax1=0.0, pmax2=0.0)
    assert "an inverse" in run(pose("spurious"), pmax1=0.1, pmax2=0.1)
    assert "pass mark" in run(pose("morph"), cue=pose("morph").given["target"]["bits"])
    assert "still a fixed point" in run(pose("overload"))
    assert "First hand in" in run(pose("overload"), rule="projection")


def test_mending_must_keep_the_memories_that_broke():
    problem = pose("overload")
    runs = problem.mark(problem.solve()[0]).runs
    fewer = replace(run_answer(problem.setup.changed(rule="projection")), runs=runs)
    assert "same memories" in hint(problem, fewer)


@pytest.mark.parametrize(
    "text", ["0.4", "0,4", ",4", "2/5", " 2 / 5 ", "40%", "40 %", "+0,40", "-2/-5"]
)
def test_a_number_may_be_written_in_many_ways(text):
    assert read_number(text) == pytest.approx(0.4)


def test_signs_and_bare_percentages():
    assert read_number("−1/5") == read_number("- 0,2") == -0.2
    assert read_number("40", is_share=True) == read_number("0,4", is_share=True) == 0.4


@pytest.mark.parametrize("text", ["", "nan", "1e9", "1/0", "1,2,3", "1 2", "٣", "9" * 400, "2/5%"])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        read_number(text)


def test_a_classmates_picture_does_not_pass_for_ones_own():
    problems = [pose("morph", seed) for seed in range(SEEDS)]
    pairs = [
        (own, other)
        for own, other in permutations(problems, 2)
        if (own.setup.start, own.target) == (other.setup.start, other.target)
    ]
    passes = 0
    for own, other in pairs:
        with suppress(InputError):
            own.mark(run_answer(own.setup.changed(cue=other.solve()[0].recipe.setup.cue)))
            passes += 1
    assert len(pairs) > 50
    assert passes <= 0.05 * len(pairs)


@pytest.mark.slow
def test_no_one_noise_is_the_answer_for_most_of_a_class():
    answers = np.array(
        [read_number(pose("half_noise", seed).solve()[0].values["noise"]) for seed in range(SEEDS)]
    )
    assert max(np.mean(abs(answers - guess / 100) <= 0.025) for guess in range(100)) < 0.5


def test_a_recall_of_one_percent_may_be_typed_as_a_bare_1():
    problem = pose("which_noise")
    rates = {"ink": 0.01, "background": 0.005}
    measured = {f"{series} {problem.noise}": rate for series, rate in rates.items()}
    problem.mark(
        Answer({"ink": "1", "background": "0,5", "worse": problem.worse}, measured=measured)
    )
