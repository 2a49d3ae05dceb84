"""The student's pages: the sheet beside the lab, the report and the blank sheet."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp import i18n, storage
from hopfield_lab.webapp.addresses import link_base
from hopfield_lab.webapp.browser import keep_secret, request_browser
from hopfield_lab.webapp.classes import rooms
from hopfield_lab.webapp.classes.visits import request_student
from hopfield_lab.webapp.hub import current_hub
from hopfield_lab.webapp.lab_page import lab_data
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.worksheet import views
from hopfield_lab.webapp.worksheet.alone import new_paper
from hopfield_lab.webapp.worksheet.events import paper_room
from hopfield_lab.webapp.worksheet.seats import Plan, Seat, class_seat, lone_seat
from hopfield_lab.webapp.worksheet.tables import Paper

blueprint = Blueprint("worksheet", __name__)


@blueprint.get("/worksheet")
def alone() -> str:
    if not lone_seat(current_hub().db, request_browser()):
        _give_paper(replace=False)
    return _sheet_page(None)


@blueprint.post("/worksheet/new")
def start_again() -> Response:
    """For the next person at a shared computer."""
    earlier = lone_seat(current_hub().db, request_browser())
    _give_paper(replace=True)
    if earlier:
        rooms.tell(current_hub(), paper_room(earlier), "sheet_changed", {})
    return redirect(url_for(".alone"), 303)


@blueprint.get("/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/worksheet/blank", defaults={"copy": "blank"})
def printable_alone(copy: str) -> str:
    seat = lone_seat(current_hub().db, request_browser()) or Seat(Plan(), Paper(seed="sample"))
    return _own_copy(seat, copy, url_for(".alone"))


@blueprint.get("/c/<code>/worksheet")
def in_class(code: str) -> str:
    classroom, _ = request_student(code)
    return _sheet_page(classroom.code)


@blueprint.get("/c/<code>/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/c/<code>/worksheet/blank", defaults={"copy": "blank"})
def printable_in_class(code: str, copy: str) -> str:
    classroom, student = request_student(code)
    seat = class_seat(current_hub().db, classroom, student)
    return _own_copy(seat, copy, url_for(".in_class", code=classroom.code))


def printable(copy: str, back: str, **data: object) -> str:
    """`copy` is "report", "blank" or "key". The page lays out `reports`, and fetches `more`."""
    shared = {"copy": copy, **work_data()}
    return render_template("worksheet/report.html", copy=copy, back=back, data=shared | data)


def work_data() -> Payload:
    """What a page needs in order to show finished runs."""
    rules = {name: i18n.gettext(rule.title) for name, rule in RULES.items()}
    return {"base": link_base(current_hub().config), "rules": rules}


def _own_copy(seat: Seat, copy: str, back: str) -> str:
    report = views.report(current_hub().models, seat, i18n.request_language())
    if copy == "blank":
        report["tasks"] = [task for task in report["tasks"] if task["open"]]
    return printable(copy, back, reports=[report])


def _sheet_page(code: str | None) -> str:
    return render_template("worksheet/page.html", data={"lab": lab_data(), "code": code})


def _give_paper(*, replace: bool) -> None:
    keep_secret("guest")
    browser = request_browser()
    storage.write(current_hub().db, lambda session: new_paper(session, browser, replace=replace))
