"""Every route and every event, in every role. One that has no rule here fails the test."""

import inspect
from types import SimpleNamespace

import msgspec
import pytest

from hopfield_lab.webapp.roster import limits
from hopfield_lab.webapp.server import event_loop
from tests.webapp.people import Person, Pupil, Teacher, cookie_name, until

ROLES = ("stranger", "removed", "other student", "other teacher", "student", "teacher")
ANYONE, NOBODY = set(ROLES), set()
STUDENT, TEACHER = {"student"}, {"teacher"}

ROUTES = {
    "GET /c": ANYONE,
    "GET /class/new": ANYONE,
    "POST /class/new": ANYONE,
    "GET /c/<code>": ANYONE,
    "POST /c/<code>": ANYONE,
    "GET /c/<code>/enter/<token>": ANYONE,
    "POST /c/<code>/enter/<token>": NOBODY,  # without a real link
    "POST /c/<code>/return": NOBODY,  # without a real personal code
    "POST /c/<code>/continue": STUDENT,
    "POST /c/<code>/leave": STUDENT,
    "GET /c/<code>/teacher": TEACHER,
    "GET /c/<code>/teacher/joining": TEACHER,
    "POST /c/<code>/teacher/link": TEACHER,
    "POST /c/<code>/teacher/leave": TEACHER,
    "GET /c/<code>/results.csv": TEACHER,
    "GET /c/<code>/students.csv": TEACHER,
    "GET /c/<code>/worksheet": STUDENT,
    "GET /c/<code>/worksheet/report": STUDENT,
    "GET /c/<code>/worksheet/blank": STUDENT,
    "GET /c/<code>/teacher/worksheet": TEACHER,
    "GET /c/<code>/teacher/worksheet/blank": TEACHER,
    "GET /c/<code>/teacher/worksheet/key": TEACHER,
    "GET /c/<code>/teacher/worksheet/reports": TEACHER,
    "GET /c/<code>/teacher/worksheet/reports/<int(max=2147483647):student>": TEACHER,
    "GET /c/<code>/teacher/worksheet/gradebook.csv": TEACHER,
    "GET /c/<code>/teacher/worksheet/sheet.toml": TEACHER,
    "POST /c/<code>/teacher/worksheet/sheet.toml": TEACHER,
}

PATH_VALUES = {"copy": "report"}  # any other part of a path is filled with the student's id

# Who may, and a well-formed message. `code` is filled in, and so is `student` if it is required.
EVENTS = {
    "class_join": (STUDENT, {}),
    "class_take": (STUDENT, {}),
    "class_carry_on": (STUDENT, {"recipe": {}}),
    "class_return": (STUDENT, {}),
    "class_save": (STUDENT, {"recipe": {"time": 1000}}),
    "class_follow": ({"student", "other student"}, {}),  # each follows their own class
    "class_runs": (STUDENT, {}),
    "class_replay": (STUDENT, {}),
    "class_watch": (TEACHER, {}),
    "class_set": (TEACHER, {"locked": False}),
    "class_send": (TEACHER, {}),
    "class_present": (TEACHER, {"on": False}),
    "class_greet": ({"teacher", "other teacher"}, {}),
    "class_rename": (TEACHER, {"name": "Ana"}),
    "class_pool": (TEACHER, {}),
    "class_personal_code": (TEACHER, {}),
    "class_sign_out": (TEACHER, {}),
    "class_remove": (TEACHER, {}),
    "class_remove_idle": (TEACHER, {}),
    "class_delete": (TEACHER, {}),
    "sheet_open": (STUDENT, {}),
    "sheet_draft": (STUDENT, {"task": "any"}),
    "sheet_keep_run": (STUDENT, {"task": "any", "recipe": {}}),
    "sheet_measure": (STUDENT, {"task": "any", "series": "ink", "noise": 20}),
    "sheet_answer": (STUDENT, {"task": "any"}),
    "sheet_watch": (TEACHER, {}),
    "sheet_assign": (TEACHER, {}),
    "sheet_mistakes": (TEACHER, {"task": "any"}),
    "sheet_work": (TEACHER, {"task": "any"}),
    "sheet_mark": (TEACHER, {"task": "any", "points": 1}),
    "vote_get": (STUDENT | TEACHER, {}),
    "vote_cast": (STUDENT, {"poll": 1, "choice": "else"}),
    "vote_ask": (TEACHER, {}),
    "vote_close": (TEACHER, {}),
    "vote_clear": (TEACHER, {}),
}
OWN_LAB = {"setup", "restore", "change", "perturb", "edit", "draw", "heat", "play", "pause"}
OWN_LAB |= {"step", "seek", "snapshot", "history", "inspect", "inspector", "diagnose"}
OWN_LAB |= {"memory_add", "memory_update", "memory_remove", "memory_type", "memory_random"}
OWN_LAB |= {"memory_new_set", "memory_objections", "compare"}
OWN_LAB |= {"weights", "weights_of", "weights_votes", "weights_shares", "weights_overlaps"}
# These concern no class, and must then take no class's code.
OUTSIDE_CLASSES = OWN_LAB | {"experiment", "experiment_cancel", "trial_add"}


@pytest.fixture
def people(app):
    teacher, other = Teacher(app), Teacher(app, "Another class")
    found = {
        "stranger": Person(app, teacher.code, app.test_client()),
        "removed": Pupil(app, teacher.code, "Gone"),
        "other student": Pupil(app, other.code, "Dan"),
        "other teacher": other,
        "student": Pupil(app, teacher.code, "Ana"),
        "teacher": teacher,
    }
    teacher.do("class_remove", student=found["removed"].id)
    for person in found.values():
        person.code = teacher.code
    return found


def class_routes(app):
    return {
        f"{method} {rule.rule}": rule
        for rule in app.url_map.iter_rules()
        if rule.rule.split("/")[1] in ("c", "class")
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def test_everything_has_a_rule(app, hub):
    assert set(class_routes(app)) == set(ROUTES)
    assert set(hub.requests) == set(EVENTS) | OUTSIDE_CLASSES
    assert not [
        name
        for name in OUTSIDE_CLASSES
        if "code" in inspect.signature(hub.requests[name].message_type).parameters
    ]


def call(app, people, role, route, **options):
    rule, method = class_routes(app)[route], route.split()[0]
    known = {"code": people["teacher"].code, **PATH_VALUES}
    values = {name: known.get(name, people["student"].id) for name in rule.arguments}
    path = rule.build(values)[1]
    body = {"json": {}} if method == "POST" else {}
    return people[role].browser.open(path, method=method, **body, **options)


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES)
def test_a_route_opens_only_to_its_roles(app, people, route):
    admitted = set()
    for role in ROLES:
        answer = call(app, people, role, route)
        assert answer.status_code < 500
        # A page for students sends anyone else to the form for joining.
        sent_to_join = route.startswith("GET") and answer.location == f"/c/{people[role].code}"
        if answer.status_code != 403 and not sent_to_join:
            admitted.add(role)
        if role not in ("student", "teacher"):
            assert "Ana" not in answer.text
    assert admitted == ROUTES[route]


def test_no_form_takes_a_post_from_another_site(app, people):
    for route in (route for route in ROUTES if not route.startswith("GET")):
        for role in ("student", "teacher"):
            answer = call(app, people, role, route, headers={"Origin": "http://other.test"})
            assert answer.status_code == 403
            assert "another site" in answer.text


@pytest.mark.slow
@pytest.mark.parametrize("event", EVENTS)
def test_an_event_answers_only_its_roles(hub, people, event):
    allowed, message = EVENTS[event]
    fields = {
        field.name: field for field in msgspec.structs.fields(hub.requests[event].message_type)
    }
    if "code" in fields:
        message = {"code": people["teacher"].code, **message}
    if "student" in fields and fields["student"].required:
        message = {"student": people["student"].id, **message}
    answers = {role: people[role].tab.ask(event, message) for role in ROLES}
    codes = {role: answer.get("error", {}).get("code") for role, answer in answers.items()}
    assert {role for role, code in codes.items() if code != "forbidden"} == allowed
    assert "server" not in codes.values()


def test_a_student_cannot_read_another(app, people):
    ana, teacher = people["student"], people["teacher"]
    ana.run()
    [run] = teacher.do("class_runs", student=ana.id)["runs"]
    bob = Pupil(app, teacher.code, "Bob")
    assert bob.do("class_runs")["runs"] == []
    assert bob.ask("class_replay", run=run["id"])["error"]["code"] == "missing"
    for event in ("class_runs", "class_replay"):
        assert bob.ask(event, student=ana.id)["error"]["code"] == "forbidden"


def test_a_teacher_cannot_reach_into_another_class(app):
    ours, theirs = Teacher(app), Teacher(app)
    ana = Pupil(app, ours.code)
    for event in (
        "class_runs",
        "class_replay",
        "class_personal_code",
        "class_sign_out",
        "class_remove",
    ):
        assert theirs.ask(event, student=ana.id)["error"]["code"] == "missing"
    assert theirs.ask("class_rename", student=ana.id, name="x")["error"]["code"] == "missing"
    link = theirs.browser.post(f"/c/{theirs.code}/teacher/link", json={"student": ana.id})
    assert link.status_code == 404


def test_only_the_teacher_hears_of_students(app, people):
    teacher = people["teacher"]
    Pupil(app, teacher.code, "Bob").run()
    teacher.hears("class_wall", lambda news: news.get("tiles"))
    for role in ("stranger", "removed", "other student", "student"):
        for event in ("class_wall", "class_seat", "class_results", "flips"):
            assert people[role].heard(event) == []
    assert not any(news.get("tiles") for news in people["other teacher"].heard("class_wall"))


def test_secrets_are_stored_hashed_and_shown_nowhere(app, hub):
    teacher = Teacher(app)
    cookie = teacher.browser.get_cookie(cookie_name(app, "teacher"))
    assert cookie.http_only
    assert cookie.same_site == "Lax"
    assert cookie.value not in teacher.browser.get(f"/c/{teacher.code}/teacher").text
    link = teacher.browser.post(f"/c/{teacher.code}/teacher/link", json={}).json["url"]
    stored = b"".join(path.read_bytes() for path in hub.config.data.iterdir() if path.is_file())
    assert teacher.code.encode() in stored
    for secret in (cookie.value, link.rpartition("/")[2]):
        assert secret.encode() not in stored


def test_a_secret_copied_from_a_shared_computer_does_not_become_the_teachers(app):
    shared, copier = app.test_client(), app.test_client()
    for browser in (shared, copier):
        browser.set_cookie(cookie_name(app, "teacher"), "s" * 32)
    teacher = Teacher(app, browser=shared)
    assert copier.get(f"/c/{teacher.code}/teacher").status_code == 403


def test_three_hundred_behind_one_address_meet_no_limit(app):
    with app.test_request_context():
        for action, each in {
            "wrong code": 5,
            "join": 5,
            "create": 1,
            "wrong passphrase": 3,
        }.items():
            for _ in range(300 * each):
                limits.spend(action)
            limits.check(action)


def test_past_the_limit_guesses_take_turns_and_the_right_code_gets_in(app, people, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "wrong code", (0, 50))
    guesser, answers = app.test_client(), []
    guesser.get("/")

    def guess(browser, code):
        answers.append(browser.get(f"/c/{code}").status_code)

    for _ in range(20):
        event_loop.spawn(guess, guesser, "AAAAAA")
    until(app, lambda: answers)
    guess(app.test_client(), people["teacher"].code)
    until(app, lambda: len(answers) == 21)
    assert sorted(answers) == [200] + [404] * 20
    assert answers[-1] == 404


@pytest.mark.parametrize(
    ("action", "path", "status"), [("join", "", 303), ("personal code", "/return", 403)]
)
def test_past_the_limit_a_try_is_slowed_and_not_refused(app, monkeypatch, action, path, status):
    code, pauses = Teacher(app).code, []
    monkeypatch.setitem(limits.LIMITS, action, (2, 0.001))
    monkeypatch.setattr(limits, "event_loop", SimpleNamespace(sleep=pauses.append))
    posts = [app.test_client().post(f"/c/{code}{path}", data={"name": name}) for name in "xyz"]
    assert [answer.status_code for answer in posts] == [status] * 3
    assert pauses == [1000]


def test_creating_has_a_limit(app, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "create", (2, 0))
    posts = [app.test_client().post("/class/new", data={"name": name}) for name in "xyz"]
    assert [answer.status_code for answer in posts] == [303, 303, 429]
