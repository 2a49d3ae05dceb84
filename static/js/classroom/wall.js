/** Every student's live grid. There may be hundreds, so only what has changed in view is drawn. */

import { html, nothing, render } from "lit-html";
import { _, ngettext } from "../shared/i18n.js";
import { byId } from "../shared/page.js";
import { shortVerdict, succeeded } from "../shared/run/verdict.js";
import { oncePerFrame } from "../shared/ui.js";
import { rejoinNote } from "./attendance.js";
import { TileGrid } from "./tile-grid.js";

/** @import { Student, Teaching } from "./teaching.js" */

/** @param {Teaching} teaching @param {(student: Student) => void} open */
export function mountWall(teaching, open) {
  const requestFrame = oncePerFrame(drawFrame);
  const wall = byId("wall");
  /** @type {Map<number, TileView>} */
  const views = new Map();
  /** @type {Set<Element>} */
  const inView = new Set();
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) inView.add(target);
        else inView.delete(target);
      }
      requestFrame();
    },
    { root: wall, rootMargin: "150px" },
  );

  function drawFrame() {
    const { students, now } = teaching;
    for (const [id, { element }] of views) {
      if (students.has(id)) continue;
      watcher.unobserve(element);
      element.remove();
      views.delete(id);
    }
    for (const student of students.values()) {
      let view = views.get(student.id);
      if (!view) {
        view = new TileView(() => open(student));
        views.set(student.id, view);
        watcher.observe(wall.appendChild(view.element));
      }
      view.describe(teaching, student, now);
      if (student.tile && inView.has(view.element)) view.grid.draw(student.tile);
    }
    const size = students.size <= 8 ? "large" : students.size <= 24 ? "medium" : "small";
    if (wall.dataset.size !== size) wall.dataset.size = size;
  }

  teaching.addEventListener("wall", requestFrame);
  teaching.addEventListener("change", requestFrame);
  // Students become idle or offline with no message.
  setInterval(requestFrame, 1000);
}

class TileView {
  element = document.createElement("li");
  grid = new TileGrid();
  #described = "";
  #open;

  /** @param {() => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** @param {Teaching} teaching @param {Student} student @param {number} now */
  describe(teaching, student, now) {
    const { tile } = student;
    const name = teaching.nameOf(student);
    const status = teaching.status(student, now);
    const aside = statusWords(status, now - (tile?.at ?? now), student.page);
    const isDone = teaching.hasDone(student);
    const note = rejoinNote(teaching, student);
    const resting = tile?.begun ? _("Paused") : _("Not run yet");
    const outcome = tile?.verdict
      ? shortVerdict(tile.verdict)
      : status === "running"
        ? _("Running…")
        : resting;
    const described = [name, status, aside, outcome, isDone, note].join("\n");
    if (described === this.#described) return;
    this.#described = described;
    const look = tile?.verdict ? (succeeded(tile.verdict) ? "good" : "bad") : "muted";
    const done = html`<span class="done" role="img" title=${_("Has done the exercise")} aria-label=${_("Has done the exercise")}>✓</span>`;
    const rejoined = html`<span class="rejoined" role="img" title=${note} aria-label=${note}>↻</span>`;
    render(
      html`<button class="tile" data-status=${status} @click=${this.#open}>
        <span class="frame">${this.grid.element}${aside ? html`<span class="badge">${aside}</span>` : nothing}${isDone ? done : nothing}${note ? rejoined : nothing}</span>
        <strong class="name" title=${name}>${name}</strong>
        <span class="last ${look}" title=${outcome}>${outcome}</span>
      </button>`,
      this.element,
    );
  }
}

/** @param {string} status @param {number} seconds since the student last did anything @param {string} [page] */
export function statusWords(status, seconds, page = "") {
  const pages = { theory: _("Theory"), experiments: _("Experiments"), report: _("Report") };
  if (status === "reading") return new Map(Object.entries(pages)).get(page) ?? _("Another page");
  if (status === "offline") return _("Offline");
  const minutes = Math.floor(seconds / 60);
  return status === "idle" ? ngettext("Idle for {n} min", "Idle for {n} mins", minutes) : "";
}
