"""hopfield-lab classes: for whoever has the data folder."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import click
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import OPTIONS, Config
from hopfield_lab.webapp.features.classroom import enrolment
from hopfield_lab.webapp.roster.access import find_access
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.storage.db import FILE_NAME, Database
from hopfield_lab.webapp.web.addresses import http_url, shared_urls
from hopfield_lab.webapp.web.browser import Browser


@click.command("classes")
@click.argument("code", required=False)
@click.option("--data", type=OPTIONS["data"]["type"], help="The server's data folder.")
@click.option("--port", type=OPTIONS["port"]["type"], help="The server's port, for the link.")
@click.pass_obj
def classes_command(config: Config, code: str | None, data: Path | None, port: int | None) -> None:
    """List the stored classes or, given a CODE, print a new link for its teacher."""
    config = replace(config, data=data or config.data, port=port or config.port)
    if not (config.database or (config.data / FILE_NAME).exists()):
        raise InputError(
            "There are no classes in {folder}. Name the server’s folder with --data.",
            folder=config.data,
        )
    with closing(Database(config, is_server=False)) as db:
        if code is None:
            click.echo("\n".join(db.read(_listing)))
            return
        path = db.write(_teacher_link, code)
    click.echo([*shared_urls(config), http_url("localhost", config.port)][0] + path)
    click.echo("Open it while the server runs. It works once, within a day.", err=True)


def _listing(session: Session) -> list[str]:
    size = select(func.count()).where(Student.class_id == Classroom.id).scalar_subquery()
    lines = [
        f"{each.code}  {datetime.fromtimestamp(each.created):%Y-%m-%d}  {students:8}  "
        f"{'ended' if each.ended else 'open':5}  {each.name}"
        for each, students in session.execute(select(Classroom, size).order_by(Classroom.id))
    ]
    if not lines:
        return ["There are no classes yet."]
    hint = "For a new teacher's link to a class, add its code to this command."
    return ["Code    Created     Students  State  Name", *lines, "", hint]


def _teacher_link(session: Session, code: str) -> str:
    access = find_access(session, Browser(), code)
    if access is None:
        raise InputError("No stored class has the code {typed}.", typed=code[:20].upper())
    return enrolment.invite(session, access.classroom, None)
