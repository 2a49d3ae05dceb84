"""A write says which version it replaces. If it does not, that is the one its tab last saw."""

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.features.worksheet.sheet import Task
from hopfield_lab.webapp.features.worksheet.workspaces import Part, Workspace
from hopfield_lab.webapp.sockets.connection import Attachment, Connection

REFUSALS = {
    "draft": N_("This answer has been changed in another tab or on another device."),
    "run": N_("This task has gone further in another tab or on another device."),
    "mark": N_("This work or its mark has changed since you opened it. Read it again."),
}


class ShownVersions(Attachment):
    def __init__(self) -> None:
        self.versions: dict[tuple[int, str, Part], str] = {}
        """By student sheet, task and part."""


def _shown(connection: Connection) -> dict[tuple[int, str, Part], str]:
    return (connection.attached(ShownVersions) or connection.attach(ShownVersions())).versions


def show(connection: Connection, workspace: Workspace, task: Task, *parts: Part) -> dict[str, str]:
    """The present versions, for an answer to this connection."""
    present = {part: workspace.version(task, part) for part in parts}
    for part, version in present.items():
        _shown(connection)[workspace.student_sheet.id, task.id, part] = version
    return {str(part): version for part, version in present.items()}


def check(
    connection: Connection, workspace: Workspace, task: Task, part: Part, replaces: str | None
) -> None:
    """Call it in the transaction that writes."""
    if replaces is None:
        replaces = _shown(connection).get((workspace.student_sheet.id, task.id, part))
    if replaces not in (None, workspace.version(task, part)):
        raise InputError(REFUSALS[part], code="stale")
