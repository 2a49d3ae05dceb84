/** The look inside a network: its weights, or the memories' shares, and the overlaps. */

import { html, nothing } from "lit-html";
import { _ } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { latestOnly } from "../shared/ui.js";
import { askServer } from "./ask.js";
import { openLabDialog } from "./dialog.js";
import { matrixPage } from "./matrix-page.js";
import { overlapsPage, sharesPage } from "./memory-pages.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Answer } from "../shared/socket.js" */
/** @import { Viewer } from "./ask.js" */

/** @param {Lab} lab */
export function openWeights(lab) {
  const { rule, patterns } = lab.setup;
  const { title, has_weights: hasWeights } = labData.rules[rule];
  const { stable } = lab.own.snapshot ?? {};
  const onChange = () => {
    const isSame = lab.setup.rule === rule && lab.setup.patterns === patterns;
    if (isSame && lab.own.snapshot?.stable === stable) redraw();
    else dialog.close();
  };
  const dialog = openLabDialog(lab, "inspector", _("Inside the network: {rule}", { rule: title }), {
    onChange,
  });

  /** @type {Map<string, {question: string, answer: Answer | null, send: (message: object) => void}>} */
  const topics = new Map();
  let problem = "";
  /** @type {Viewer["ask"]} */
  const ask = (event, message = {}) => {
    const topic = topics.get(event) ?? {
      question: "",
      answer: /** @type {Answer | null} */ (null),
      send: latestOnly(async (/** @type {object} */ latest) => {
        const answer = await askServer(lab, event, latest);
        problem = answer.error?.message ?? "";
        if (answer.ok) topic.answer = answer;
        redraw();
      }),
    };
    topics.set(event, topic);
    if (topic.question !== JSON.stringify(message)) topic.send(message);
    topic.question = JSON.stringify(message);
    return topic.answer;
  };
  const retry = () => {
    topics.clear();
    redraw();
  };

  const viewer = { lab, redraw, ask };
  const pages = [
    hasWeights
      ? { label: _("Weights"), view: matrixPage(viewer) }
      : { label: _("Each memory’s share"), view: sharesPage(viewer) },
    { label: _("Overlaps between memories"), view: overlapsPage(viewer) },
  ];
  let shown = pages[0];

  function redraw() {
    if (!dialog.element.open || !lab.patterns) return;
    const tabs = pages.map((page) => {
      const choose = () => {
        shown = page;
        redraw();
      };
      return html`<button aria-pressed=${page === shown} @click=${choose}>${page.label}</button>`;
    });
    const notice = html`<p class="notice problem">${problem} <button class="link" @click=${retry}>${_("Try again")}</button></p>`;
    dialog.show(html`<div class="row">${tabs}</div>
      ${problem ? notice : nothing}
      ${shown.view(lab.patterns) ?? html`<p class="muted">${_("One moment…")}</p>`}`);
  }
  redraw();
}
