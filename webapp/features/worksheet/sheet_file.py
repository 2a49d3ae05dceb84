"""Reading a sheet from TOML. docs/teachers/writing-a-worksheet.md describes the format."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomlkit
import tomlkit.items
from msgspec import Meta

from hopfield_lab.core.errors import N_, InputError, check_choice, shown
from hopfield_lab.core.formats.registry import decoded
from hopfield_lab.core.patterns import PatternSet, from_mask
from hopfield_lab.core.presets import PRESETS, is_preset, preset
from hopfield_lab.webapp.features.worksheet.sheet import Sheet, Task, Text, problem_for
from hopfield_lab.webapp.features.worksheet.tasks import KINDS
from hopfield_lab.webapp.features.worksheet.tasks.base import Answer
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.messages import Message, parse

BUILT_IN = Path(__file__).with_name("built_in.toml")
MOST_BYTES = 200_000
MOST_DOTS = 200
MOST_TASKS = 40
MOST_SETS = 10
MOST_NEURONS = 1024
MOST_PATTERNS = 64
SOLVING_TRIES = 3
INK, BACKGROUND = "#Xx1*", ".0-_"
TASK_HEADING = re.compile(r"(?i)\s*\[\[\s*task")
NEW_PART = re.compile(r"""(?im)^[ \t]*(\[\[\s*task|[\w.]+[ \t]*=[ \t]*("{3}|'{3})\Z)""")
STRING_OR_COMMENT = re.compile(
    r"""(?P<long>"{3}|'{3})(?s:.*?)(?:(?P<end>(?P=long))|\Z)|"(?:\\.|[^"\n])*+"?|'[^'\n]*'?|#.*"""
)

Title = Annotated[str, Meta(min_length=1, max_length=200)]
Prose = Annotated[str, Meta(max_length=4000)]
Table = dict[str, Any]
Store = Callable[[PatternSet], str]


class SheetFields(Message, frozen=True, kw_only=True):
    title: Title | dict[str, Title]
    task: Annotated[list[Table], Meta(min_length=1, max_length=MOST_TASKS)]
    patterns: Annotated[dict[str, dict[str, str]], Meta(max_length=MOST_SETS)] = msgspec.field(
        default_factory=dict
    )


class TaskFields(Message, frozen=True, kw_only=True):
    kind: str
    title: Title | dict[str, Title]
    text: Prose | dict[str, Prose] = ""
    guide: Prose | dict[str, Prose] = ""
    points: Annotated[float, Meta(ge=0, le=1000)] = 10
    minutes: Annotated[int, Meta(ge=1, le=600)] = 10
    tries: Annotated[int, Meta(ge=1, le=100)] | None = None
    id: Title | None = None


@cache
def built_in_source() -> str:
    return BUILT_IN.read_text("utf-8")


@cache
def built_in() -> Sheet:
    return read_sheet(built_in_source(), store=lambda _: "", language="en")


def as_text(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise InputError("A sheet may be up to {most} kB.", most=MOST_BYTES // 1000)
    if (text := decoded(data)) is None:
        raise InputError("That is not a text file. A sheet is written in TOML.")
    return text


def read_sheet(source: str, store: Store, language: str) -> Sheet:
    """`store` keeps a set of the sheet's own, and returns its name on this server.

    The ids of an uploaded sheet's tasks are temporary: revision.py gives them permanent ones.
    """
    fields = parse(_lowered(_toml(source, language)), SheetFields)
    sets = {}
    for name, drawings in fields.patterns.items():
        with _errors_at(N_("In patterns.{place}: {problem}"), name[:40], language):
            sets[name] = store(_drawn_set(drawings))
    tasks = []
    for number, table in enumerate(fields.task, 1):
        with _errors_at(N_("Task {place}: {problem}"), number, language):
            tasks.append(_task(number, _lowered(table), sets))
    return Sheet(_text("title", fields.title), tasks)


def with_ids(source: str, sheet: Sheet) -> str:
    """The teacher's file, with its comments and layout, and with every task's id in it."""
    document = tomlkit.parse("\n".join([*re.split(r"\r\n?|\n", source.rstrip()), ""]))
    [tables] = (value for name, value in document.items() if name.lower() == "task")
    for table, task in zip(tables, sheet.tasks, strict=True):
        key = next((name for name in table if name.lower() == "id"), None)
        if key is None and isinstance(table, tomlkit.items.Table):
            # Added as a field, it would stand last: below any comment about the next task.
            table.trivia.trail += f"id = {tomlkit.item(task.written_id).as_string()}\n"
        elif key is None or str(table[key]) != task.written_id:
            table[key or "id"] = task.written_id
    return tomlkit.dumps(document)


def check_solvable(sheet: Sheet, networks: Networks, language: str) -> None:
    """Pose and solve each task a few times, so that a class never meets one that cannot be done."""
    for task in sheet.tasks:
        with _errors_at(N_("Task {place}: {problem}"), task.number, language):
            for seed in range(SOLVING_TRIES):
                give_way()
                problem = problem_for(networks, task, f"rehearsal {seed}")
                runs: dict[str, Any] = {}
                for each in problem.solve():
                    runs |= problem.mark(Answer(each.values, each.recipe, runs, each.measured)).runs


@contextmanager
def _errors_at(template: str, place: object, language: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problem = i18n.explain(error, language)
        raise InputError(template, error.code, place=place, problem=problem) from error


def _toml(source: str, language: str) -> Table:
    lines = re.split(r"\r\n?|\n", source)
    # The time and memory that a dotted key takes grow with the square of its length.
    if any(line.count(".") > MOST_DOTS for line in lines):
        raise InputError("A line of a sheet may hold up to {most} full stops.", most=MOST_DOTS)
    try:
        return in_turn(tomllib.loads, "\n".join([*lines, ""]))
    except RecursionError:
        raise InputError("That is not a text file. A sheet is written in TOML.") from None
    except ValueError as error:
        found = re.search(r" \(at line (\d+)", str(error))
        line = min(int(found[1]) if found else len(lines), len(lines))
        problem = str(error).partition(" (at ")[0][:120]
        if "\N{NO-BREAK SPACE}" in lines[line - 1]:
            problem = i18n.translate("it has a no-break space; type the spaces again", language)
        if opened := _unclosed_text("\n".join(lines), line):
            line, problem = opened, i18n.translate("this text is never closed", language)
        tasks = sum(bool(TASK_HEADING.match(each)) for each in lines[:line])
        template = (
            N_("Task {task}, line {line}: {text} is not valid TOML ({problem}).")
            if tasks
            else N_("Line {line}: {text} is not valid TOML ({problem}).")
        )
        text = shown(lines[line - 1].strip())
        raise InputError(template, task=tasks, line=line, text=text, problem=problem) from error


def _unclosed_text(source: str, before_line: int) -> int | None:
    """The line that opens a long string which runs on past its task, where the parser stops."""
    for found in STRING_OR_COMMENT.finditer(source):
        if found["long"] and (not found["end"] or NEW_PART.search(found[0])):
            line = source.count("\n", 0, found.start()) + 1
            return line if line <= before_line else None
    return None


def _lowered(table: Table) -> Table:
    lowered: Table = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise InputError("{field} is given twice, in different letter cases.", field=key[:40])
        lowered[key.lower()] = value
    return lowered


def _text(field: str, given: str | dict[str, str]) -> Text:
    texts = {"en": given} if isinstance(given, str) else _lowered(given)
    for language in texts:
        check_choice(f"{field}.*", language, i18n.LANGUAGES)
    return {language: text.strip() for language, text in texts.items()}


def _task(number: int, table: Table, sets: dict[str, str]) -> Task:
    common = {key: table.pop(key) for key in TaskFields.__struct_fields__ if key in table}
    if type(common.get("id")) is int:
        common["id"] = str(common["id"])
    fields = parse(common, TaskFields, from_text=True)
    kind = check_choice("kind", re.sub("[ -]", "_", fields.kind.strip().lower()), KINDS)
    if fields.tries and not KINDS[kind].tries:
        raise InputError("There is no field named {field}.", field="tries")
    return Task(
        id=fields.id or str(number),
        number=number,
        kind=kind,
        title=_text("title", fields.title),
        text=_text("text", fields.text),
        guide=_text("guide", fields.guide),
        points=fields.points,
        minutes=fields.minutes,
        tries=fields.tries or KINDS[kind].tries,
        options=_options(kind, table, sets),
        file_id=fields.id,
    )


def _options(kind: str, table: Table, sets: dict[str, str]) -> Table:
    # People write `noise = 25` for [25], and `characters = [1, 2]` for ["1", "2"].
    defaults = msgspec.structs.fields(KINDS[kind].options_type)
    for key in table.keys() & {each.name for each in defaults if isinstance(each.default, tuple)}:
        items = table[key] if isinstance(table[key], list) else [table[key]]
        table[key] = [str(each) if type(each) is int else each for each in items]
    options: Table = msgspec.to_builtins(parse(table, KINDS[kind].options_type, from_text=True))
    name = options.get("patterns")
    if name in sets:
        options["patterns"] = sets[name]
    elif name is not None:
        if not is_preset(name):
            known = {each.lower(): sets.get(each, each) for each in (*PRESETS, *sets)}
            options["patterns"] = name = known[check_choice("patterns", name.lower(), known)]
        if is_preset(name):
            _check_size(preset(name))
    return options


def _drawn_set(drawings: dict[str, str]) -> PatternSet:
    pictures: list[list[str]] = []
    for name, drawing in drawings.items():
        rows = ["".join(line.split()) for line in drawing.splitlines() if line.strip()]
        if not rows or "".join(rows).strip(INK + BACKGROUND):
            raise InputError("Draw {name} with # for ink and . for background.", name=shown(name))
        first = pictures[0] if pictures else rows
        if len(rows) != len(first) or {len(row) for row in rows} != {len(first[0])}:
            raise InputError(
                "Every picture must be {rows}×{cols}, with rows of equal length. {name} is not.",
                rows=len(first),
                cols=len(first[0]),
                name=shown(name),
            )
        pictures.append(rows)
    if not pictures:
        raise InputError("This set has no pictures.")
    ink = [[[cell in INK for cell in row] for row in rows] for rows in pictures]
    return _check_size(PatternSet(from_mask(ink), list(drawings)))


def _check_size(patterns: PatternSet) -> PatternSet:
    if len(patterns) > MOST_PATTERNS or patterns.cells[0].size > MOST_NEURONS:
        raise InputError(
            "In a sheet, patterns may hold up to {count} pictures of up to {cells} cells.",
            count=MOST_PATTERNS,
            cells=MOST_NEURONS,
        )
    return patterns
