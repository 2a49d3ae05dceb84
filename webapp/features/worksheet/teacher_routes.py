"""The teacher's pages and files."""

from functools import partial

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.worksheet import gradebook, sheet_file, views
from hopfield_lab.webapp.features.worksheet.revision import Revision, students_by_task
from hopfield_lab.webapp.features.worksheet.routes import printable, work_data
from hopfield_lab.webapp.features.worksheet.sheet import Sheet
from hopfield_lab.webapp.features.worksheet.tables import StudentSheet
from hopfield_lab.webapp.features.worksheet.teacher import announce_change, workspace_of
from hopfield_lab.webapp.features.worksheet.workspaces import Workspace, assigned_sheet
from hopfield_lab.webapp.roster.tables import Student
from hopfield_lab.webapp.roster.visits import request_teacher
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage.pattern_store import store_set
from hopfield_lab.webapp.web.i18n import request_language
from hopfield_lab.webapp.web.messages import Payload
from hopfield_lab.webapp.web.responses import download, download_csv, refusal

blueprint = Blueprint("marks", __name__, url_prefix="/c/<code>/teacher/worksheet")


@blueprint.get("")
def page(code: str) -> str:
    classroom = request_teacher(code)
    data = {"code": classroom.code, **work_data()}
    return render_template("worksheet/teacher.html", classroom=classroom, data=data)


@blueprint.get("/blank", defaults={"copy": "blank"})
@blueprint.get("/key", defaults={"copy": "key"})
def sample(code: str, copy: str) -> str:
    """One version of the sheet to hand out on paper, or its answers."""
    hub, classroom, language = current_hub(), request_teacher(code), request_language()
    assigned = hub.db.read(assigned_sheet, classroom)
    sheet = StudentSheet(seed=f"sample {classroom.created}")
    workspace = Workspace(assigned, sheet, classroom=classroom)
    report = views.report(hub.networks, workspace, language, for_teacher=True)
    if copy == "key":
        for task, view in zip(assigned.tasks, report["tasks"], strict=True):
            view["model"] = views.model_answer(hub.networks, workspace, task, language)
    return printable(copy, url_for(".page", code=code), reports=[report])


@blueprint.get("/reports")
def reports(code: str) -> str:
    """Everyone's, or one student's. The page fetches them in turn, so no request is long."""
    classroom = request_teacher(code)
    query = select(Student.id).where(Student.class_id == classroom.id).order_by(Student.name)
    students = current_hub().db.read(lambda session: session.scalars(query).all())
    only = request.args.get("student", type=int)
    path = f"/c/{classroom.code}/teacher/worksheet/reports"
    more = [f"{path}/{each}" for each in students if only in (None, each)]
    return printable("report", url_for(".page", code=code), reports=[], more=more)


@blueprint.get("/reports/<int(max=2147483647):student>")
def one_report(code: str, student: int) -> Payload:
    hub = current_hub()
    workspace = workspace_of(hub, request_teacher(code), student)
    return views.report(hub.networks, workspace, request_language(), for_teacher=True)


@blueprint.get("/gradebook.csv")
def marks(code: str) -> Response:
    classroom, language = request_teacher(code), request_language()
    lines = partial(gradebook.lines, classroom=classroom, language=language)
    return download_csv(f"gradebook-{classroom.code}", lines)


@blueprint.get("/sheet.toml")
def source(code: str) -> Response:
    classroom = request_teacher(code)

    def read(session: Session) -> tuple[str | None, Sheet]:
        assigned = assigned_sheet(session, classroom)
        return assigned.assignment.source, assigned.sheet

    text, sheet = current_hub().db.read(read)
    text = in_turn(sheet_file.with_ids, text, sheet) if text else sheet_file.built_in_source()
    return download(text.encode(), "sheet.toml", "application/toml")


@blueprint.post("/sheet.toml")
def upload(code: str) -> ResponseReturnValue:
    """Replace the class's sheet. With `built_in` in place of a file, go back to ours.

    If that touches anyone's work, the answer says how, and it must be sent again with `confirm`.
    """
    hub, classroom, language = current_hub(), request_teacher(code), request_language()
    fields = request.get_json(silent=True) or request.form
    if file := request.files.get("file"):
        text = sheet_file.as_text(file.read())
        sheet = sheet_file.read_sheet(text, partial(store_set, hub.db), language)
        sheet_file.check_solvable(sheet, hub.networks, language)
    elif isinstance(fields, dict) and fields.get("built_in"):
        text, sheet = sheet_file.built_in_source(), sheet_file.built_in()
    else:
        raise InputError("Choose a TOML file.")
    is_confirmed = fields.get("confirm") in (1, "1", "true")
    asked = {task.number: f"task-{task.number}" for task in sheet.tasks}
    answers = {number: str(fields[name]) for number, name in asked.items() if name in fields}

    def write(session: Session) -> Payload | None:
        work = students_by_task(session, classroom.id)
        revision = Revision(assigned_sheet(session, classroom), sheet, work, answers)
        found = {"effects": revision.effects(language), "questions": revision.questions(language)}
        if any(found.values()) and not is_confirmed:
            return found
        revision.apply(session, text)
        return None

    if found := hub.db.write(write):
        unconfirmed = InputError("This sheet touches work that is already done.", code="confirm")
        return refusal(unconfirmed, language) | found, 409
    announce_change(hub, classroom)
    return {"ok": True}
