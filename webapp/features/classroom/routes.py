"""The pages and files of a class, and the class's part in every other page."""

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from hopfield_lab.webapp.commands.name import COMMAND
from hopfield_lab.webapp.features.classroom import enrolment, exports, places
from hopfield_lab.webapp.features.classroom.joining import who_are_you
from hopfield_lab.webapp.features.classroom.live_class import state_of
from hopfield_lab.webapp.features.classroom.registry import Registry
from hopfield_lab.webapp.roster import visits
from hopfield_lab.webapp.roster.access import Id, Role, request_access
from hopfield_lab.webapp.roster.owners import GUEST
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web import services
from hopfield_lab.webapp.web.addresses import link_base, shared_urls
from hopfield_lab.webapp.web.browser import keep_secret
from hopfield_lab.webapp.web.lab_page import lab_data
from hopfield_lab.webapp.web.messages import Message, Payload, parse
from hopfield_lab.webapp.web.responses import download_csv, share_link

blueprint = Blueprint("classroom", __name__)


class Invite(Message, frozen=True):
    student: Id | None = None


@blueprint.app_template_global()
def visitor() -> Payload:
    """For base.html: whom the page is for, and the class that they are in."""
    keep_secret("guest")
    if (role := visits.present_role()) is None:
        return {"person": GUEST, "inClass": None}
    is_in_doubt = visits.is_in_doubt(role)
    in_class = {
        "code": role.classroom.code,
        "name": role.classroom.name,
        "home": role.home,
        "isTeacher": role.student is None,
        "isInDoubt": is_in_doubt,
    }
    return {"person": GUEST if is_in_doubt else role.person, "inClass": in_class}


@blueprint.get("/c/<code>", strict_slashes=False)
def student(code: str) -> ResponseReturnValue:
    access = request_access(code)
    classroom, role = access.classroom, Role(access.classroom, access.student)
    if code != classroom.code:
        return redirect(f"{request.script_root}/c/{classroom.code}", 303)
    if access.student:
        visits.doubt_if_typed(role)
    if access.student is None or visits.is_in_doubt(role):
        return who_are_you(access)
    keep_secret("student")
    visits.note(role)
    if live := services.get(Registry).classes.get(classroom.id):
        live.saver.catch_up(access.student.id)
    stored = current_hub().db.read(places.places_of, access.student.id)
    place = stored[0].recipe if stored else None
    data = {"lab": lab_data(), "state": state_of(classroom), "place": place}
    return render_template("classroom/student.html", classroom=classroom, data=data)


@blueprint.get("/c/<code>/teacher")
def teacher(code: str) -> ResponseReturnValue:
    access = request_access(code)
    classroom = access.classroom
    if not access.is_teacher:
        page = render_template("classroom/not_teacher.html", classroom=classroom, command=COMMAND)
        return page, 403
    keep_secret("teacher")
    visits.note(Role(classroom))
    data = {"lab": lab_data(), "state": state_of(classroom), "joining": _joining(classroom.code)}
    return render_template("classroom/teacher.html", classroom=classroom, data=data)


@blueprint.get("/c/<code>/teacher/joining")
def joining(code: str) -> Payload:
    return _joining(visits.request_teacher(code).code)


def _joining(code: str) -> Payload:
    config, path = current_hub().config, f"/c/{code}"
    others = [url + path for url in shared_urls(config) if url != link_base(config)]
    return share_link(config, path) | {"others": others}


@blueprint.post("/c/<code>/teacher/link")
def make_link(code: str) -> Payload:
    hub, classroom = current_hub(), visits.request_teacher(code)
    asked = parse(request.get_json(), Invite)
    path = hub.db.write(enrolment.invite, classroom, asked.student)
    return share_link(hub.config, path)


@blueprint.get("/c/<code>/results.csv")
def results(code: str) -> Response:
    classroom, base = visits.request_teacher(code), link_base(current_hub().config)
    return download_csv(f"{classroom.code}-runs", lambda db: exports.runs(db, classroom.id, base))


@blueprint.get("/c/<code>/students.csv")
def students(code: str) -> Response:
    classroom = visits.request_teacher(code)
    return download_csv(f"{classroom.code}-students", lambda db: exports.students(db, classroom.id))
