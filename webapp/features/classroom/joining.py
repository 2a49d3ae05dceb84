"""The forms that lead into a class, and out of it."""

import secrets
from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import enrolment, names
from hopfield_lab.webapp.features.classroom.registry import student_info
from hopfield_lab.webapp.roster import limits, listening, rooms, visits
from hopfield_lab.webapp.roster.access import (
    Access,
    Role,
    as_student,
    as_teacher,
    find_access,
    request_access,
    roles_of,
    tidy_code,
)
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import i18n, services
from hopfield_lab.webapp.web.browser import (
    Browser,
    Kind,
    digest,
    keep_secret,
    new_secret,
    request_browser,
    set_secret,
)
from hopfield_lab.webapp.web.hosts import is_own_computer
from hopfield_lab.webapp.web.responses import STATUS_OF_CODE

blueprint = Blueprint("joining", __name__)


def _form(
    template: str, submit: Callable[[], ResponseReturnValue] | None, **values: object
) -> ResponseReturnValue:
    """A form's page. If what was typed is refused, the page comes back with it and the reason."""
    problem, code, status = None, None, 200
    if submit:
        try:
            return submit()
        except InputError as error:
            problem, code = i18n.explain(error, i18n.request_language()), error.code
            status = STATUS_OF_CODE.get(code, 400)
    refusal = {"problem": problem, "problem_code": code}
    return render_template(template, longest=names.LONGEST_NAME, **refusal, **values), status


def _own_classes(*, teacher: bool) -> list[Classroom]:
    roles = current_hub().db.read(roles_of, request_browser())
    return [role.classroom for role in roles if (role.student is None) == teacher]


def _go_to(path: str) -> ResponseReturnValue:
    return redirect(request.script_root + path, 303)


def _sign_in(choose: Callable[[Session, Browser], Role]) -> Role:
    """Sign this browser in to the role that `choose` finds or makes, in one transaction."""
    keep_secret("student")
    keep_secret("guest")
    browser, fresh_secret = request_browser(), new_secret()

    def work(session: Session) -> tuple[Role, bool]:
        role = choose(session, browser)
        return role, enrolment.grant(session, browser, role, digest(fresh_secret))

    role, is_replaced = current_hub().db.write(work)
    if is_replaced:
        set_secret("student" if role.student else "teacher", fresh_secret)
        listening.check_now(current_hub(), browser.student if role.student else browser.teacher)
    visits.note(role)
    return role


def _sign_out(*kinds: Kind) -> None:
    browser = request_browser()
    which = enrolment.of_anyone(browser) if "teacher" in kinds else enrolment.of_students(browser)
    current_hub().db.write(enrolment.revoke, which)
    for kind in kinds:
        set_secret(kind, new_secret())
        listening.check_now(current_hub(), getattr(browser, kind))


@blueprint.route("/class/new", methods=["GET", "POST"])
def create() -> ResponseReturnValue:
    """A class's teacher can read the answer key, so a student must not be able to start one."""
    config, classes = current_hub().config, _own_classes(teacher=True)
    is_trusted = bool(classes) or is_own_computer(config)
    passphrase = config.passphrase
    if not (passphrase or is_trusted):
        if not config.is_behind_proxy:
            return render_template("classroom/not_here.html"), 403
        passphrase = services.get(ServerKey).passphrase()

    def submit() -> ResponseReturnValue:
        name = names.tidy_name(request.form.get("name", ""))
        form = digest(request.form["form"]) if request.form.get("form") else None
        if passphrase:
            limits.check("wrong passphrase")
            typed = request.form.get("passphrase", "")
            if not secrets.compare_digest(digest(typed), digest(passphrase)):
                limits.spend("wrong passphrase")
                raise InputError("That is not this server’s passphrase.", code="forbidden")
        limits.spend("create")
        role = _sign_in(lambda db, browser: Role(enrolment.create_class(db, browser, name, form)))
        return _go_to(role.home)

    return _form(
        "classroom/new.html",
        submit if request.method == "POST" else None,
        needs_passphrase=bool(passphrase),
        classes=classes,
        form=new_secret(),
    )


@blueprint.get("/c", strict_slashes=False)
def find() -> ResponseReturnValue:
    typed = request.args.get("code")

    def submit() -> ResponseReturnValue:
        # Some paste the whole link.
        access = request_access(tidy_code((typed or "").rpartition("/c/")[2].partition("?")[0]))
        if access.student:
            # Whoever has to type the code may not be the student who was here before.
            visits.doubt(Role(access.classroom, access.student))
        return _go_to(f"/c/{access.classroom.code}")

    classes = _own_classes(teacher=False)
    return _form("classroom/find.html", submit if typed else None, classes=classes)


def who_are_you(
    access: Access, submit: Callable[[], ResponseReturnValue] | None = None
) -> ResponseReturnValue:
    """The form for joining or, in a browser that has joined, the question whether it is them."""
    keep_secret("student")
    asks = access.student and not submit
    return _form(
        "classroom/continue.html" if asks else "classroom/join.html",
        submit,
        classroom=access.classroom,
        is_teacher=access.is_teacher,
        holder=access.student and Role(access.classroom, access.student),
    )


@blueprint.post("/c/<code>", strict_slashes=False)
def join(code: str) -> ResponseReturnValue:
    def submit() -> ResponseReturnValue:
        typed = Student(
            name=names.tidy_name(request.form.get("name", "")),
            group=names.tidy_name(request.form.get("group", ""), required=False),
            partner=names.tidy_name(request.form.get("partner", ""), required=False),
        )
        is_new = "new" in request.form
        limits.spend("join")

        def choose(session: Session, browser: Browser) -> Role:
            if (access := find_access(session, browser, code)) is None:
                raise InputError("This class has ended.", code="forbidden")
            classroom, held = access.classroom, access.student
            # The same form may be sent twice, and must then not make a second student.
            if held and names.namesake(typed.name, [held.name]):
                return Role(classroom, held)
            student = enrolment.admit(session, classroom, typed, browser, is_new=is_new)
            return Role(classroom, student)

        role = _sign_in(choose)
        assert role.student
        teachers = rooms.teachers(role.classroom.id)
        rooms.tell(current_hub(), teachers, "class_seat", student_info(role.student))
        return _go_to(role.home)

    return who_are_you(request_access(code), submit)


@blueprint.post("/c/<code>/return")
def come_back(code: str) -> ResponseReturnValue:
    access, typed = request_access(code), request.form.get("personal_code", "")

    def choose(session: Session, browser: Browser) -> Role:
        if student := enrolment.with_personal_code(session, access.classroom, typed):
            return Role(access.classroom, student)
        raise InputError(
            "Nobody in this class has that personal code. Your teacher can look yours up.",
            code="forbidden",
        )

    def submit() -> ResponseReturnValue:
        limits.spend("personal code")
        return _go_to(_sign_in(choose).home)

    return who_are_you(access, submit)


@blueprint.post("/c/<code>/continue")
def carry_on(code: str) -> ResponseReturnValue:
    """The student is still here. They say so after a break, and their open pages every minute."""
    role = Role(*as_student(request_access(code)))
    if request.is_json:
        visits.renew(role)
        return {"ok": True}
    visits.note(role)
    wanted = request.form.get("next", "").rstrip("?")
    return _go_to(wanted if wanted.startswith(role.home) and wanted.isprintable() else role.home)


@blueprint.route("/c/<code>/enter/<token>", methods=["GET", "POST"])
def enter(code: str, token: str) -> ResponseReturnValue:
    """Chat apps fetch links to preview them, so a link is used up only by its page's form."""
    access = request_access(code)
    classroom = access.classroom
    if request.method != "POST":
        holder = access.student and Role(classroom, access.student)
        return render_template("classroom/enter.html", classroom=classroom, holder=holder)
    role = _sign_in(lambda session, browser: enrolment.redeem(session, browser, classroom, token))
    return _go_to(role.home)


@blueprint.post("/c/<code>/leave")
def leave(code: str) -> ResponseReturnValue:
    classroom, _ = as_student(request_access(code))
    _sign_out("student")
    return _go_to(f"/c/{classroom.code}")


@blueprint.post("/c/<code>/teacher/leave")
def teacher_leave(code: str) -> ResponseReturnValue:
    as_teacher(request_access(code))
    _sign_out("teacher", "student")
    return redirect(url_for(".create"), 303)
