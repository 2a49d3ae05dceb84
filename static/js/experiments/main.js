/** The experiments page: the choice of experiment, its progress, and its figures. */

import { html, nothing, render } from "lit-html";
import { excelChoice } from "../shared/downloads.js";
import { _, ngettext } from "../shared/i18n.js";
import { keepFocus } from "../shared/keyboard.js";
import { byId } from "../shared/page.js";
import { oncePerFrame } from "../shared/ui.js";
import { downloadCsv, downloadImage, openShare } from "./exports.js";
import { figuresOf } from "./figures.js";
import { settingsView } from "./settings.js";
import { ExperimentState, experiments } from "./state.js";

/** @import { Result } from "./state.js" */

const TWO_ABREAST = 760;
const GAP = 24;

const state = new ExperimentState();
const resultCard = byId("result");
// Cancel goes when the experiment ends.
const restoreFocus = keepFocus(resultCard, () => resultCard.querySelector(".exports button"));

function choicesView() {
  return experiments.map(
    ({ name, title }) => html`<button aria-pressed=${name === state.request.name}
      @click=${() => state.choose(name)}>${title}</button>`,
  );
}

function progressView() {
  const { running, result } = state;
  const { done = 0, total = 1 } = result ?? {};
  const finished = !running && done === total;
  let words = ngettext("{done} of {n} trial", "{done} of {n} trials", total, { done });
  if (finished) words = ngettext("{n} trial", "{n} trials", total);
  if (!result) words = running ? _("Starting…") : "";
  return html`<div class="row progress">
    <span class="muted small figures">${words}</span>
    <progress ?hidden=${finished || !result} max=${total} value=${done} aria-label=${_("Progress")}></progress>
    <button ?hidden=${finished} @click=${() => (running ? state.cancel() : state.run())}>
      ${running ? _("Cancel") : _("Run again")}
    </button>
    <span class="visually-hidden" role="status">${finished ? _("The experiment has finished.") : ""}</span>
  </div>`;
}

/** @param {Result} result */
function figuresView(result) {
  const figures = figuresOf(result);
  const { paddingLeft } = getComputedStyle(resultCard);
  const room = resultCard.clientWidth - 2 * Number.parseFloat(paddingLeft);
  // On a projector the page's text grows, and the plots' text should grow with it.
  const zoom = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const abreast = figures.length > 1 && room > TWO_ABREAST;
  const width = Math.floor((abreast ? (room - GAP) / 2 : room) / zoom);
  const views = figures.map((figure) => {
    const { title, notice, caption, draw } = figure;
    const saveImage = (/** @type {Event} */ event) => {
      const plot = /** @type {Element} */ (event.target).closest("figure")?.querySelector(".chart");
      if (plot) downloadImage(plot, figure, result);
    };
    return html`<figure class="stack tight">
      <div class="spread heading">
        <h3>${title}</h3>
        <div class="exports" role="group" aria-label=${title}>
          <button class="quiet" @click=${() => openShare(result)}>${_("Share")}</button>
          <button class="quiet" @click=${(/** @type {Event} */ click) => downloadCsv(click, figure, result)}>CSV</button>
          <button class="quiet" @click=${saveImage}>${_("Image")}</button>
        </div>
      </div>
      ${draw(width)}
      <figcaption class="stack tight">
        <p class="notice">${notice}</p>
        ${caption ? html`<p class="muted small">${caption}</p>` : nothing}
      </figcaption>
    </figure>`;
  });
  return html`<div class="plots ${abreast ? "abreast" : ""}">${views}</div>
    <div class="muted">${excelChoice()}</div>`;
}

function draw() {
  const { result, problem, definition } = state;
  const hadFocus = resultCard.contains(document.activeElement);
  render(choicesView(), byId("choices"));
  render(settingsView(state), byId("settings"));
  render(
    html`<header>
        <div>
          <h2>${definition.question}</h2>
          <p class="muted small">${_("Click any result to see its trials, and replay one in the lab.")}</p>
        </div>
        ${progressView()}
      </header>
      ${problem ? html`<p class="notice problem" role="alert">${problem.message}</p>` : nothing}
      ${result ? figuresView(result) : nothing}`,
    resultCard,
  );
  resultCard.setAttribute("aria-busy", String(state.running));
  if (hadFocus) restoreFocus();
}

const drawSoon = oncePerFrame(draw);
state.addEventListener("change", () => {
  if (state.running) resultCard.setAttribute("aria-busy", "true");
  drawSoon();
});
addEventListener("resize", drawSoon);
draw();
