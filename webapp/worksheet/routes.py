"""The student's pages: the sheet beside the lab, the report and the blank sheet."""

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp import i18n
from hopfield_lab.webapp.addresses import link_base
from hopfield_lab.webapp.classes import limits
from hopfield_lab.webapp.classes.access import request_access
from hopfield_lab.webapp.hub import current_hub
from hopfield_lab.webapp.lab_page import lab_data
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.responses import set_cookie
from hopfield_lab.webapp.worksheet import views
from hopfield_lab.webapp.worksheet.alone import PAPER_COOKIE, new_paper
from hopfield_lab.webapp.worksheet.seats import Plan, Seat, class_seat, lone_seat
from hopfield_lab.webapp.worksheet.tables import Paper

blueprint = Blueprint("worksheet", __name__)


@blueprint.get("/worksheet")
def alone() -> Response:
    response = make_response(_sheet_page(None))
    return response if lone_seat(current_hub().db, request.cookies) else _with_new_paper(response)


@blueprint.post("/worksheet/new")
def start_again() -> Response:
    """For the next person at a shared computer."""
    return _with_new_paper(redirect(url_for(".alone"), 303))


@blueprint.get("/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/worksheet/blank", defaults={"copy": "blank"})
def printable_alone(copy: str) -> str:
    seat = lone_seat(current_hub().db, request.cookies) or Seat(Plan(), Paper(seed="sample"))
    return _own_copy(seat, copy, url_for(".alone"))


@blueprint.get("/c/<code>/worksheet")
def in_class(code: str) -> ResponseReturnValue:
    access = request_access(code)
    return _sheet_page(access.classroom.code) if access.student else _to_join(access.classroom.code)


@blueprint.get("/c/<code>/worksheet/report", defaults={"copy": "report"})
@blueprint.get("/c/<code>/worksheet/blank", defaults={"copy": "blank"})
def printable_in_class(code: str, copy: str) -> ResponseReturnValue:
    access = request_access(code)
    if access.student is None:
        return _to_join(access.classroom.code)
    seat = class_seat(current_hub().db, access.classroom, access.student)
    return _own_copy(seat, copy, url_for(".in_class", code=access.classroom.code))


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
    return printable(copy, back, reports=[report])


def _sheet_page(code: str | None) -> str:
    return render_template("worksheet/page.html", data={"lab": lab_data(), "code": code})


def _to_join(code: str) -> Response:
    return redirect(f"{request.script_root}/c/{code}")


def _with_new_paper(response: Response) -> Response:
    limits.spend("join")
    cookies = request.cookies
    secret = current_hub().db.write(lambda session: new_paper(session, cookies))
    set_cookie(response, PAPER_COOKIE, secret)
    return response
