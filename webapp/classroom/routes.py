"""The pages and forms of a class."""

import secrets
from collections.abc import Callable

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.spreadsheet import spreadsheet
from hopfield_lab.webapp import i18n
from hopfield_lab.webapp.addresses import link_base, qr_image, shared_urls
from hopfield_lab.webapp.classes import limits, rooms
from hopfield_lab.webapp.classes.access import (
    Id,
    as_student,
    as_teacher,
    device_of,
    digest,
    request_access,
    tidy_code,
)
from hopfield_lab.webapp.classes.tables import Classroom, Pass, Student
from hopfield_lab.webapp.classroom import browser, exports, passes
from hopfield_lab.webapp.classroom.local import state_of
from hopfield_lab.webapp.classroom.school import seat_of
from hopfield_lab.webapp.classroom.tables import Desk
from hopfield_lab.webapp.hub import STATUS_OF_CODE, current_hub
from hopfield_lab.webapp.lab_page import lab_data
from hopfield_lab.webapp.messages import Message, Payload, parse
from hopfield_lab.webapp.responses import download, share_link

blueprint = Blueprint("classroom", __name__)


class Invite(Message, frozen=True):
    student: Id | None = None


def _form(
    template: str, submit: Callable[[], ResponseReturnValue] | None, **values: object
) -> ResponseReturnValue:
    """A form's page. If what was typed is refused, the page comes back with it and the reason."""
    problem, status = None, 200
    if submit:
        try:
            return submit()
        except InputError as error:
            problem = i18n.explain(error, i18n.request_language())
            status = STATUS_OF_CODE.get(error.code, 400)
    page = render_template(template, problem=problem, longest=passes.LONGEST_NAME, **values)
    return page, status


def _own_classes(*, teacher: bool) -> list[Classroom]:
    role = Pass.student_id.is_(None) if teacher else Pass.student_id.is_not(None)
    held = select(Classroom).join(Pass).where(Pass.device == device_of(request.cookies), role)
    newest = held.order_by(Classroom.id.desc())
    return current_hub().db.read(lambda session: list(session.scalars(newest)))


def _go_to(endpoint: str, code: str) -> ResponseReturnValue:
    return redirect(url_for(endpoint, code=code), 303)


@blueprint.route("/class/new", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    hub = current_hub()
    passphrase, secret = hub.config.passphrase, browser.secret()

    def submit() -> ResponseReturnValue:
        name = passes.tidy_name(request.form.get("name", ""))
        if passphrase:
            limits.check("wrong passphrase")
            typed = request.form.get("passphrase", "")
            if not secrets.compare_digest(digest(typed), digest(passphrase)):
                limits.spend("wrong passphrase")
                raise InputError("That is not this server’s passphrase.", code="forbidden")
        limits.spend("create")

        def work(session: Session) -> tuple[str, str]:
            classroom = passes.create_class(session, name)
            return classroom.code, passes.grant(session, secret, classroom.id, None)

        code, held = hub.db.write(work)
        browser.replace_secret(held)
        return _go_to(".teacher", code)

    return _form(
        "classroom/new.html",
        submit if request.method == "POST" else None,
        needs_passphrase=bool(passphrase),
        classes=_own_classes(teacher=True),
    )


@blueprint.get("/c", strict_slashes=False)
def find() -> ResponseReturnValue:
    typed = request.args.get("code")

    def submit() -> ResponseReturnValue:
        # Some paste the whole link.
        code = tidy_code((typed or "").rpartition("/c/")[2].partition("?")[0])
        return _go_to(".student", request_access(code).classroom.code)

    classes = _own_classes(teacher=False)
    return _form("classroom/find.html", submit if typed else None, classes=classes)


@blueprint.route("/c/<code>", methods=["GET", "POST"], strict_slashes=False)
def student(code: str) -> ResponseReturnValue:
    hub, access = current_hub(), request_access(code)
    classroom, device = access.classroom, digest(browser.secret())
    if request.method == "GET" and code != classroom.code:
        return _go_to(".student", classroom.code)

    def submit() -> ResponseReturnValue:
        typed = Student(
            name=passes.tidy_name(request.form.get("name", "")),
            group=passes.tidy_name(request.form.get("group", ""), required=False),
            partner=passes.tidy_name(request.form.get("partner", ""), required=False),
        )
        limits.spend("join")
        joined = hub.db.write(lambda session: passes.admit(session, device, code, typed))
        rooms.tell(hub, rooms.teachers(classroom.id), "class_seat", seat_of(joined))
        return _go_to(".student", classroom.code)

    if request.method == "POST" or access.student is None:
        return _form(
            "classroom/join.html",
            submit if request.method == "POST" else None,
            classroom=classroom,
            is_teacher=access.is_teacher,
        )
    seat = seat_of(access.student)
    desk = select(Desk.place).where(Desk.student_id == seat["id"])
    place = hub.db.read(lambda session: session.scalar(desk))
    browser.remember_class("" if classroom.ended else f"/c/{classroom.code}")
    data = {"lab": lab_data(), "state": state_of(classroom), "place": place}
    return render_template("classroom/student.html", classroom=classroom, data=data)


@blueprint.get("/c/<code>/teacher")
def teacher(code: str) -> ResponseReturnValue:
    config, access = current_hub().config, request_access(code)
    classroom = access.classroom
    if not access.is_teacher:
        return render_template("classroom/not_teacher.html", classroom=classroom), 403
    browser.secret()
    browser.remember_class("" if classroom.ended else f"/c/{classroom.code}/teacher")
    base = link_base(config)
    link = f"{base}/c/{classroom.code}"
    joining = {
        "link": link,
        "qr": qr_image(link),
        "reachable": bool(shared_urls(config)),
        "others": [f"{url}/c/{classroom.code}" for url in shared_urls(config) if url != base],
    }
    data = {"lab": lab_data(), "state": state_of(classroom), "joining": joining}
    return render_template("classroom/teacher.html", classroom=classroom, data=data)


@blueprint.post("/c/<code>/teacher/link")
def make_link(code: str) -> Payload:
    hub, classroom = current_hub(), as_teacher(request_access(code))
    asked = parse(request.get_json(), Invite)
    path = hub.db.write(lambda session: passes.invite(session, classroom, asked.student))
    return share_link(hub.config, path)


@blueprint.route("/c/<code>/enter/<token>", methods=["GET", "POST"])
def enter(code: str, token: str) -> ResponseReturnValue:
    """Chat apps fetch the links that they are given, so only the page's own post uses one up."""
    classroom, secret = request_access(code).classroom, browser.secret()
    if request.method != "POST":
        return render_template("classroom/enter.html", classroom=classroom)

    def work(session: Session) -> tuple[int | None, str]:
        student_id = passes.redeem(session, classroom.id, token)
        return student_id, passes.grant(session, secret, classroom.id, student_id)

    student_id, held = current_hub().db.write(work)
    browser.replace_secret(held)
    return _go_to(".teacher" if student_id is None else ".student", classroom.code)


@blueprint.post("/c/<code>/leave")
def leave(code: str) -> ResponseReturnValue:
    classroom, _ = as_student(request_access(code))
    _sign_out(classroom, teacher=False)
    return _go_to(".student", classroom.code)


@blueprint.post("/c/<code>/teacher/leave")
def teacher_leave(code: str) -> ResponseReturnValue:
    _sign_out(as_teacher(request_access(code)), teacher=True)
    return redirect(url_for(".create"), 303)


def _sign_out(classroom: Classroom, *, teacher: bool) -> None:
    device = device_of(request.cookies)
    current_hub().db.write(lambda db: passes.revoke(db, device, classroom.id, teacher=teacher))
    current_app.extensions["school"].check_passes(classroom.id)
    browser.remember_class("")


@blueprint.get("/c/<code>/results.csv")
def results(code: str) -> Response:
    classroom, base = as_teacher(request_access(code)), link_base(current_hub().config)
    return _csv(f"{classroom.code}-runs", lambda db: exports.runs(db, classroom.id, base))


@blueprint.get("/c/<code>/students.csv")
def register(code: str) -> Response:
    classroom = as_teacher(request_access(code))
    return _csv(f"{classroom.code}-students", lambda db: exports.students(db, classroom.id))


def _csv(name: str, rows: Callable[[Session], exports.Rows]) -> Response:
    comma = request.args.get("decimal") == "comma"
    content = current_hub().db.read(lambda session: spreadsheet(rows(session), decimal_comma=comma))
    return download(content, f"{name}.csv", "text/csv")
