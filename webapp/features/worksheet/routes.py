"""The student's pages: the sheet beside the lab, the report and the blank sheet."""

from functools import partial

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp.features.worksheet import views
from hopfield_lab.webapp.features.worksheet.events import sheet_room
from hopfield_lab.webapp.features.worksheet.tables import StudentSheet
from hopfield_lab.webapp.features.worksheet.workspaces import (
    AssignedSheet,
    Workspace,
    class_workspace,
    give_guest_sheet,
    guest_workspace,
)
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.visits import present_role, request_student
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.addresses import link_base
from hopfield_lab.webapp.web.browser import keep_secret, request_browser
from hopfield_lab.webapp.web.lab_page import lab_data
from hopfield_lab.webapp.web.messages import Payload

blueprint = Blueprint("worksheet", __name__)


@blueprint.get("/worksheet")
def for_guest() -> str:
    _send_student_to_class()
    if not _guest_workspace():
        _give_sheet(afresh=False)
    return _sheet_page(None)


@blueprint.post("/worksheet/new")
def start_again() -> Response:
    """For the next person at a shared computer."""
    earlier = _guest_workspace()
    _give_sheet(afresh=True)
    if earlier:
        rooms.tell(current_hub(), sheet_room(earlier), "sheet_changed", {})
    return redirect(url_for(".for_guest"), 303)


@blueprint.get("/worksheet/<any(report, blank):copy>")
def printable_for_guest(copy: str) -> str:
    _send_student_to_class()
    workspace = _guest_workspace() or Workspace(AssignedSheet(), StudentSheet(seed="sample"))
    return _own_copy(workspace, copy, url_for(".for_guest"))


@blueprint.get("/c/<code>/worksheet")
def in_class(code: str) -> str:
    classroom, _ = request_student(code)
    return _sheet_page(classroom.code)


@blueprint.get("/c/<code>/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/c/<code>/worksheet/blank", defaults={"copy": "blank"})
def printable_in_class(code: str, copy: str) -> str:
    classroom, student = request_student(code)
    workspace = class_workspace(current_hub().db, classroom, student)
    return _own_copy(workspace, copy, url_for(".in_class", code=classroom.code))


def printable(copy: str, back: str, **data: object) -> str:
    """`copy` is "report", "blank" or "key". The page lays out `reports`, and fetches `more`."""
    shared = {"copy": copy, **work_data()}
    return render_template("worksheet/report.html", copy=copy, back=back, data=shared | data)


def work_data() -> Payload:
    """What a page needs in order to show finished runs."""
    rules = {name: i18n.gettext(rule.title) for name, rule in RULES.items()}
    return {"base": link_base(current_hub().config), "rules": rules}


def _own_copy(workspace: Workspace, copy: str, back: str) -> str:
    report = views.report(current_hub().networks, workspace, i18n.request_language())
    if copy == "blank":
        report["tasks"] = [task for task in report["tasks"] if task["open"]]
    return printable(copy, back, reports=[report])


def _sheet_page(code: str | None) -> str:
    return render_template("worksheet/page.html", data={"lab": lab_data(), "code": code})


def _send_student_to_class() -> None:
    role = present_role()
    if role and role.student and not role.classroom.ended:
        abort(redirect(request.script_root + role.home + request.path))


def _guest_workspace() -> Workspace | None:
    return current_hub().db.read(guest_workspace, request_browser())


def _give_sheet(*, afresh: bool) -> None:
    keep_secret("guest")
    give = partial(give_guest_sheet, browser=request_browser(), afresh=afresh)
    quota.write(current_hub().db, give)
