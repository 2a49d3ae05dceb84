/** One task as it is printed: the question, the student's work, and for a teacher the answer. */

import { html, nothing } from "lit-html";
import { _, ngettext, number, percent } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { differences, picture } from "../shared/picture.js";
import { headline, resultCaption } from "../shared/run/verdict.js";
import { energyPlot, recallPlot } from "./plots.js";
import { answers, givenTable, question } from "./question.js";
import { cost, score, statusName } from "./words.js";

/** @import { RunRecord, Task } from "./types.js" */

/** @param {Task} task @param {string} copy "report", "blank" or "key" */
export function workView(task, copy) {
  const points = task.earned === null ? statusName(task) : score(task.earned, task.points);
  const result = task.counts ? points : _("not marked");
  if (!task.given) {
    return html`<section class="work"><header class="spread muted">
      <h2>${task.number}. ${task.title}</h2><span class="small figures">${_("not open yet")} · ${result}</span>
    </header></section>`;
  }
  const { source, target, choose = [] } = task.given;
  const pictures = (target ? [target] : choose).map((each) =>
    picture(each.bits, each, { label: each.name }),
  );
  if (source) {
    const marks = differences(source.bits, source.start);
    pictures.unshift(
      picture(source.start, source, { label: source.name, marks }),
      html`<span>→</span>`,
    );
  }
  return html`<section class="work">
    <div class="stack tight asked">
      <header class="spread">
        <h2>${task.number}. ${task.title}</h2>
        <span class="small figures">${copy === "report" ? html`<strong>${result}</strong>` : cost([task])}</span>
      </header>
      ${question(task)} ${givenTable(task)}
      ${copy === "blank" ? html`<div class="characters">${pictures}</div>${blanks(task)}` : nothing}
    </div>
    ${copy === "report" ? handedIn(task) : nothing} ${modelAnswer(task)}
  </section>`;
}

/** @param {Task} task */
function blanks({ fields, takes_run }) {
  const lines = fields.map(({ label, type, choices }) => {
    if (type === "text") return html`<div class="ruled tall"></div>`;
    const boxes = choices.map(([, text]) => html`<span class="box">${text}</span>`);
    return html`<p class="blank">${label} ${boxes.length ? boxes : html`<span class="line"></span>`}</p>`;
  });
  const notes = html`<p class="small muted">${_("What you did, and where the run ended:")}</p><div class="ruled"></div>`;
  return html`${lines}${takes_run && !fields.length ? notes : nothing}`;
}

/** @param {Task} task */
function handedIn(task) {
  const { attempts, draft, wrong, comment, measured } = task;
  const last = attempts.findLast((attempt) => attempt.right) ?? attempts.at(-1);
  const runs = Object.values(task.runs);
  const notes = [
    ...(task.status === "done" || task.status === "unmarked" ? [] : [statusName(task)]),
    ...(!last && Object.keys(draft).length ? [_("a draft, not handed in")] : []),
    ...(wrong ? [ngettext("{n} wrong attempt", "{n} wrong attempts", wrong)] : []),
  ];
  const hasLaterDraft =
    task.by_teacher && last && draft.text?.trim() && draft.text !== last.values.text;
  const laterDraft = html`<p class="small muted">${_("A later draft, which was not handed in:")}</p>${answers(task, draft)}`;
  return html`${answers(task, last?.values ?? draft)} ${hasLaterDraft ? laterDraft : nothing}
    ${Object.keys(measured).length ? html`<div class="plot">${recallPlot(task, 420)}</div>` : nothing}
    ${runsView(runs)} ${notes.length ? html`<p class="small muted">${notes.join(" · ")}</p>` : nothing}
    ${comment ? html`<p class="notice prose"><strong>${_("Teacher’s comment:")}</strong> ${comment}</p>` : nothing}`;
}

/** @param {Task} task */
function modelAnswer(task) {
  const { model } = task;
  if (!model) return nothing;
  const point = number(0.5)[1];
  const values = Object.entries(model.values).map(([name, text]) => [
    name,
    text.replace(".", point),
  ]);
  return html`<div class="model stack tight">
    <h3>${task.by_teacher ? _("Marking guide") : _("Model answer")}</h3>
    <p class="prose">${model.guide}</p>
    ${answers(task, Object.fromEntries(values))} ${runsView(model.runs)}
  </div>`;
}

/** Many runs go two to a line, without their energies. @param {RunRecord[]} runs */
function runsView(runs) {
  const many = runs.length > 2;
  const views = runs.map((run) => runView(run, !many && run.energy.length > 1));
  return runs.length ? html`<div class="runs ${many ? "many" : ""}">${views}</div>` : nothing;
}

/** @param {RunRecord} run @param {boolean} withEnergy */
function runView(run, withEnergy) {
  const { original, cue, state, verdict, noise } = run;
  /** @param {string} label @param {string | null} bits */
  const figure = (label, bits, marks = "") =>
    bits
      ? html`<figure>${picture(bits, run, { marks })}<figcaption>${label}</figcaption></figure>`
      : nothing;
  const ending = verdict.other_state
    ? [figure(_("State A"), state), figure(_("State B"), verdict.other_state)]
    : figure(resultCaption(verdict), state);
  const facts = [
    ...(noise?.some(Boolean)
      ? [
          _("noise {ink} and {background}", {
            ink: percent(noise[0]),
            background: percent(noise[1]),
          }),
        ]
      : []),
    ...(run.clicks ? [ngettext("{n} cell changed", "{n} cells changed", run.clicks)] : []),
    ...(run.rule === "hebb" ? [] : [`${_("Learning rule")}: ${page.data.rules[run.rule]}`]),
    ...(run.query.includes("off=") ? [_("Memories stored: {count}", { count: run.stored })] : []),
  ];
  return html`<div class="run">
    <div class="stack tight">
      <div class="pictures">
        ${figure(_("Original"), original)}
        ${figure(_("Perturbed"), cue, original ? differences(original, cue) : "")} ${ending}
      </div>
      <p class="small">
        <strong>${headline(verdict)}</strong><br />
        <span class="muted">${facts.map((fact) => `${fact} · `)}</span><a href="${page.data.base}/?${run.query}">${_("Replay")}</a>
      </p>
    </div>
    ${withEnergy ? energyPlot(run) : nothing}
  </div>`;
}
