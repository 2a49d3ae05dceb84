"""Give students a personal code and a name of their own, and teachers an identity."""

import secrets
from itertools import count

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("classes", sa.Column("teacher", sa.Text, nullable=False, server_default=""))
    op.add_column("classes", sa.Column("form", sa.Text))
    op.add_column(
        "students", sa.Column("personal_code", sa.Text, nullable=False, server_default="")
    )
    op.add_column("students", sa.Column("browser", sa.Text))
    op.add_column("students", sa.Column("joined_after", sa.Integer))
    _name_teachers(op.get_bind())
    _tell_students_apart(op.get_bind())


def _name_teachers(database: sa.Connection) -> None:
    """Classes that one browser was the first to teach have one teacher."""
    first_browser = (
        "SELECT id, (SELECT device FROM passes WHERE class_id = classes.id AND student_id IS NULL"
        " ORDER BY passes.id LIMIT 1) FROM classes"
    )
    teachers: dict[object, str] = {}
    for class_id, device in database.execute(sa.text(first_browser)).all():
        teacher = teachers.setdefault(device or class_id, secrets.token_hex(8))
        database.execute(
            sa.text("UPDATE classes SET teacher = :teacher WHERE id = :id"),
            {"teacher": teacher, "id": class_id},
        )


def _tell_students_apart(database: sa.Connection) -> None:
    students = database.execute(sa.text("SELECT id, class_id, name FROM students ORDER BY id"))
    taken: set[tuple[int, str]] = set()
    for student_id, class_id, typed in students.all():
        names = (typed if number == 1 else f"{typed} ({number})" for number in count(1))
        name = next(name for name in names if (class_id, name.casefold()) not in taken)
        taken.add((class_id, name.casefold()))
        code = "".join(secrets.choice("CDFHJKMNPRTWXY3479") for _ in range(8))
        database.execute(
            sa.text("UPDATE students SET name = :name, personal_code = :code WHERE id = :id"),
            {"name": name, "code": code, "id": student_id},
        )
