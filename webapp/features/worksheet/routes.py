"""The student's pages: the sheet beside the lab, the report and the blank sheet."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp.features.worksheet import views
from hopfield_lab.webapp.features.worksheet.events import sheet_room
from hopfield_lab.webapp.features.worksheet.guests import new_student_sheet
from hopfield_lab.webapp.features.worksheet.tables import StudentSheet
from hopfield_lab.webapp.features.worksheet.workspaces import (
    AssignedSheet,
    Workspace,
    class_workspace,
    guest_workspace,
)
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.visits import request_student
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.addresses import link_base
from hopfield_lab.webapp.web.browser import keep_secret, request_browser
from hopfield_lab.webapp.web.lab_page import lab_data
from hopfield_lab.webapp.web.messages import Payload

blueprint = Blueprint("worksheet", __name__)


@blueprint.get("/worksheet")
def alone() -> str:
    if not guest_workspace(current_hub().db, request_browser()):
        _give_sheet(replace=False)
    return _sheet_page(None)


@blueprint.post("/worksheet/new")
def start_again() -> Response:
    """For the next person at a shared computer."""
    earlier = guest_workspace(current_hub().db, request_browser())
    _give_sheet(replace=True)
    if earlier:
        rooms.tell(current_hub(), sheet_room(earlier), "sheet_changed", {})
    return redirect(url_for(".alone"), 303)


@blueprint.get("/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/worksheet/blank", defaults={"copy": "blank"})
def printable_alone(copy: str) -> str:
    workspace = guest_workspace(current_hub().db, request_browser()) or Workspace(
        AssignedSheet(), StudentSheet(seed="sample")
    )
    return _own_copy(workspace, copy, url_for(".alone"))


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


def _give_sheet(*, replace: bool) -> None:
    keep_secret("guest")
    browser = request_browser()
    quota.write(
        current_hub().db, lambda session: new_student_sheet(session, browser, replace=replace)
    )
