/** The experiments page: the choice of experiment, its progress, and its figures. */

import { html, nothing, render } from "lit-html";
import { _, ngettext } from "../shared/i18n.js";
import { keepFocus } from "../shared/keyboard.js";
import { byId } from "../shared/page.js";
import { excelChoice } from "../shared/spreadsheet.js";
import { figuresOf } from "./figures.js";
import { settingsView } from "./settings.js";
import { Bench, experiments } from "./state.js";
import { downloadCsv, downloadImage, openShare } from "./take-away.js";

/** @import { Result } from "./state.js" */

const TWO_ABREAST = 760;
const GAP = 24;

const bench = new Bench();
const resultCard = byId("result");
// Cancel goes when the experiment ends.
const restoreFocus = keepFocus(resultCard, () => resultCard.querySelector(".take-away button"));

function choicesView() {
  return experiments.map(
    ({ name, title }) => html`<button aria-pressed=${name === bench.order.name}
      @click=${() => bench.choose(name)}>${title}</button>`,
  );
}

function progressView() {
  const { running, result } = bench;
  const { done = 0, total = 1 } = result ?? {};
  const finished = !running && done === total;
  let words = ngettext("{done} of {n} trial", "{done} of {n} trials", total, { done });
  if (finished) words = ngettext("{n} trial", "{n} trials", total);
  if (!result) words = running ? _("Starting…") : "";
  return html`<div class="row progress">
    <span class="muted small figures">${words}</span>
    <progress ?hidden=${finished || !result} max=${total} value=${done} aria-label=${_("Progress")}></progress>
    <button ?hidden=${finished} @click=${() => (running ? bench.cancel() : bench.run())}>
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
        <div class="take-away" role="group" aria-label=${title}>
          <button class="quiet" @click=${() => openShare(result)}>${_("Share")}</button>
          <button class="quiet" @click=${() => downloadCsv(figure, result)}>CSV</button>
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
  const { result, problem, definition } = bench;
  const hadFocus = resultCard.contains(document.activeElement);
  render(choicesView(), byId("choices"));
  render(settingsView(bench), byId("settings"));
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
  resultCard.setAttribute("aria-busy", String(bench.running));
  if (hadFocus) restoreFocus();
}

let frame = 0;
function drawSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

bench.addEventListener("change", () => {
  if (bench.running) resultCard.setAttribute("aria-busy", "true");
  drawSoon();
});
addEventListener("resize", drawSoon);
draw();
