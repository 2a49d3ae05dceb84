"""A write says which version it replaces. One that does not means the version it was last shown."""

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.features.worksheet.sheet import Task
from hopfield_lab.webapp.features.worksheet.workspaces import Part, Workspace
from hopfield_lab.webapp.sockets.connection import Connection

REFUSALS = {
    "draft": N_("This answer has been changed in another tab or on another device."),
    "run": N_("This task has gone further in another tab or on another device."),
    "mark": N_("This work or its mark has changed since you opened it. Read it again."),
}


def show(connection: Connection, workspace: Workspace, task: Task, *parts: Part) -> dict[str, str]:
    """The present versions, for an answer to this connection."""
    present = {part: workspace.version(task, part) for part in parts}
    shown = connection.notes.setdefault("versions shown", {})
    shown.update({(workspace.student_sheet.id, task.id, part): present[part] for part in parts})
    return {str(part): version for part, version in present.items()}


def check(
    connection: Connection, workspace: Workspace, task: Task, part: Part, replaces: str | None
) -> None:
    """Call it in the transaction that writes."""
    if replaces is None:
        replaces = connection.notes.get("versions shown", {}).get(
            (workspace.student_sheet.id, task.id, part)
        )
    if replaces not in (None, workspace.version(task, part)):
        raise InputError(REFUSALS[part], code="stale")
