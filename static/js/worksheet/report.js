/** The entry of the printable pages: reports, the blank sheet and the answer key. */

import { html, nothing, render } from "lit-html";
import { download } from "../shared/downloads.js";
import { fetchJson } from "../shared/http.js";
import { _, dateText, language } from "../shared/i18n.js";
import { byId, page } from "../shared/page.js";
import { cost, totalScore } from "./words.js";
import { workView } from "./work.js";

/** @import { Report } from "./types.js" */

/** @type {{copy: string, reports: Report[], more?: string[]}} */
const { copy, reports, more = [] } = /** @type {any} */ (page.data);

/** @param {Report} report */
function printoutView(report) {
  const { title, tasks, student } = report;
  const who = [student?.name, student?.group, student?.partner].filter(Boolean).join(" · ");
  const summary = copy === "report" ? totalScore(tasks) : cost(tasks);
  const about = [
    report.class,
    copy === "report" && dateText(Date.now() / 1000),
    copy === "key" && _("Answer key"),
  ];
  // The attribute, unlike the property, goes into a downloaded copy.
  const sign = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    target.setAttribute("value", target.value);
  const name = who
    ? html`<strong>${who}</strong>`
    : html`<label class="signature">${_("Name")} <input autocomplete="name" @input=${sign} /></label>`;
  return html`<header class="stack tight">
      <h1>${title}</h1>
      <p class="muted small">${about.filter(Boolean).join(" · ")}</p>
      <p class="spread">${copy === "key" ? nothing : name}<strong class="figures">${summary}</strong></p>
    </header>
    ${tasks.map((task) => workView(task, copy))}`;
}

/** @param {Report} report */
function addPrintout(report) {
  const printout = document.createElement("article");
  printout.className = "printout";
  render(printoutView(report), printout);
  byId("printouts").append(printout);
}

/** The page as one file, which needs no server to be read. */
function save() {
  const copied = document.implementation.createHTMLDocument(document.title);
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const style = copied.createElement("style");
  style.textContent = rules.map((rule) => rule.cssText).join("\n");
  copied.documentElement.lang = language;
  copied.head.append(style);
  copied.body.append(byId("printouts").cloneNode(true));
  const text = `\ufeff<!doctype html>${copied.documentElement.outerHTML}`;
  download(`${document.title.split(" · ")[0]}.html`, new Blob([text], { type: "text/html" }));
}

byId("print").addEventListener("click", () => print());
byId("save").addEventListener("click", save);
document.getElementById("start-again")?.addEventListener("submit", (event) => {
  if (!confirm(_("Begin a new sheet? You will not be able to return to this one.")))
    event.preventDefault();
});

const AHEAD = 3;

async function fill() {
  const progress = byId("progress");
  reports.forEach(addPrintout);
  // The server writes the next few while this one is drawn.
  const answers = more.slice(0, AHEAD).map((/** @type {string} */ path) => fetchJson(path));
  for (const index of more.keys()) {
    if (more[index + AHEAD]) answers.push(fetchJson(more[index + AHEAD]));
    progress.textContent = _("Report {number} of {total}…", {
      number: index + 1,
      total: more.length,
    });
    const answer = await answers[index];
    if (answer.ok) addPrintout(/** @type {any} */ (answer));
    else if (answer.error?.code !== "missing") {
      progress.textContent = answer.error?.message ?? "";
      return;
    }
  }
  progress.textContent = reports.length + more.length ? "" : _("No student has joined yet.");
  for (const id of ["print", "save"]) byId(id).removeAttribute("disabled");
}

fill();
