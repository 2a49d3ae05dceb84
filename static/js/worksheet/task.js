/** The list of tasks, and what the open one asks. */

import { html, nothing } from "lit-html";
import { _, dateText, ngettext } from "../shared/i18n.js";
import { moveInToolbar } from "../shared/keyboard.js";
import { labData } from "../shared/lab.js";
import { countOnes, differences, picture } from "../shared/picture.js";
import { setupFields } from "../shared/setup-fields.js";
import { givenTable, question } from "./question.js";
import { cost, SIGNS, statusName, totalScore } from "./words.js";

/** @import { Sheet } from "./sheet.js" */
/** @import { Character, Summary, Task } from "./types.js" */

/** @param {Sheet} sheet */
export function taskView(sheet) {
  const { state, task } = sheet;
  if (!state) return html`<p class="muted">${sheet.refusal || _("One moment…")}</p>`;
  const due = state.deadline && _("Hand in by {date}.", { date: dateText(state.deadline) });
  return html`<div class="stack tight">
    <div class="spread small">
      <strong class="figures" id="score">${totalScore(state.tasks)}</strong>
      <a href="${location.pathname}/report">${_("Your report")}</a>
    </div>
    <div class="task-list" role="toolbar" aria-label=${_("Tasks")} @keydown=${moveInToolbar}>
      ${state.tasks.map((each) => step(sheet, each))}
    </div>
    ${state.closed || due ? html`<p class="notice ${state.closed ? "problem" : ""}">${state.closed || due}</p>` : nothing}
    ${task ? asked(sheet, task) : html`<p class="notice">${_("No task is open yet. It will appear here when your teacher opens it.")}</p>`}
  </div>`;
}

/** @param {Sheet} sheet @param {Summary} task */
function step(sheet, task) {
  const { id, number, title, status, open } = task;
  const label = `${number}. ${title}: ${open ? statusName(task) : _("not open yet")}`;
  const current = id === sheet.task?.id;
  return html`<button class="status ${status}" aria-label=${label} title=${label} ?disabled=${!open}
    aria-current=${current ? "step" : nothing} tabindex=${current || !sheet.task ? 0 : -1} @click=${() => sheet.open(id)}>
    ${number}<small aria-hidden="true">${SIGNS[status]}</small>
  </button>`;
}

/** @param {Sheet} sheet @param {Task} task */
function asked(sheet, task) {
  const { choose, target, most = 0, store } = task.given;
  return html`<div class="task-heading">
      <h2 id="task-title" tabindex="-1">${task.number}. ${task.title}</h2>
      <p class="small muted">${cost([task])}</p>
    </div>
    ${question(task)} ${givenTable(task)} ${choose ? chooser(sheet, task, choose) : nothing}
    ${target ? clickCounter(sheet, target, most) : nothing} ${store ? storeSwitches(sheet, store) : nothing}`;
}

/** @param {Sheet} sheet @param {Task} task @param {Character[]} characters */
function chooser({ lab }, task, characters) {
  // With the same seed, every character would be damaged in the same cells.
  const choose = (/** @type {string} */ start) =>
    lab.change({ start, seed: (lab.setup.seed ?? 0) + 1 });
  /** @param {Character} character */
  const button = (character) => {
    const { name, bits } = character;
    const done = name in task.runs;
    return html`<button class="quiet" aria-pressed=${name === lab.setup.start}
      aria-label="${name}, ${statusName({ status: done ? "done" : "new" })}" @click=${() => choose(name)}>
      ${picture(bits, character)}<span class="name">${done ? html`<b class="good">✓</b>` : nothing} ${name}</span>
    </button>`;
  };
  return html`<fieldset class="memories" id="characters" ?disabled=${lab.readOnly}>${characters.map(button)}</fieldset>`;
}

/** @param {Sheet} sheet @param {Character} target @param {number} most */
function clickCounter({ lab }, target, most) {
  const { cue = "", original } = lab.own.snapshot ?? {};
  if (!original || cue.length !== target.bits.length) return nothing;
  const clicks = countOnes(differences(original, cue));
  return html`<div class="target">
    ${picture(target.bits, target, { label: target.name, marks: differences(cue, target.bits) })}
    <div class="stack tight">
      <p><strong class="figures ${clicks > most ? "bad" : ""}" id="clicks">${ngettext("{n} cell changed", "{n} cells changed", clicks)}</strong></p>
      <p class="small muted">${_("Crosses mark where your start still differs from the target.")}</p>
    </div>
  </div>`;
}

/** @param {Sheet} sheet @param {string[]} required */
function storeSwitches({ lab }, required) {
  const { off } = lab.setup;
  const { rule } = setupFields(lab.setup, labData.rules, (changes) =>
    lab.change({ ...changes, cue: null }),
  );
  /** @param {string} name @param {number} index */
  const button = (name, index) => {
    const stored = !off.includes(index);
    const toggle = () =>
      lab.change({
        off: stored ? [...off, index] : off.filter((each) => each !== index),
        start: stored ? required[0] : name,
        cue: null,
      });
    const fixed = stored && required.includes(name);
    return html`<button aria-pressed=${stored} aria-disabled=${fixed} tabindex=${index ? -1 : 0}
      @click=${() => fixed || toggle()}>${name}</button>`;
  };
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly} aria-labelledby="switches-help">
    <div class="switches" id="switches" role="toolbar" aria-label=${_("Memories")} @keydown=${moveInToolbar}>
      ${lab.patterns?.names.slice(0, 64).map(button)}
    </div>
    <p class="small muted" id="switches-help">${_("Press one to store it. You can also draw or type your own, under Memories.")}</p>
    ${rule}
  </fieldset>`;
}
