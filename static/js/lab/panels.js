/** Puts the lab on the page, and draws whatever has changed once a frame. */

import { html, nothing, render } from "lit-html";
import { acceptImports, memoriesView } from "../patterns/memories.js";
import { openSet, ownSets } from "../patterns/own-sets.js";
import { _ } from "../shared/i18n.js";
import { keepFocus } from "../shared/keyboard.js";
import { lazily } from "../shared/lazy.js";
import { byId } from "../shared/page.js";
import { Grid } from "../shared/run/grid.js";
import { oncePerFrame } from "../shared/ui.js";
import { chartsView } from "./charts.js";
import { exerciseView, forgetUnusedValues } from "./exercise.js";
import { GridInput, gridToolsView } from "./grid-input.js";
import { inspectorView } from "./inspector.js";
import { networkView } from "./network.js";
import { noiseView } from "./noise.js";
import { outcomeView } from "./outcome.js";
import { playbackView } from "./playback.js";
import { Trials } from "./trials.js";

/** @import { Lab } from "../shared/lab.js" */

/** @param {Lab} lab */
export function mountPanels(lab) {
  const requestFrame = oncePerFrame(drawFrame);
  const trials = new Trials(lab);
  const grid = new Grid(/** @type {HTMLCanvasElement} */ (byId("grid")), requestFrame);
  const input = new GridInput(lab, grid.canvas);
  lab.addEventListener("change", () =>
    lab.session.inspect(!lab.hidden.has("inspector"), lab.picked),
  );
  forgetUnusedValues(lab);
  acceptImports(lab);

  // Each panel is drawn again only when something that it lists has changed.
  const settings = () => [lab.store.snapshot, lab.patterns, lab.readOnly, [...lab.hidden].join()];
  const live = () => [...settings(), lab.store.version];
  const panels = [
    panel("grid-tools", gridToolsView, () => [
      ...settings(),
      lab.tool,
      lab.lock,
      lab.undoable.length,
    ]),
    panel("waiting", waitingView, () => [lab.session.training, lab.store.snapshot]),
    panel("playback", playbackView, () => [...live(), lab.session.speed]),
    panel("outcome", outcomeView, () => [...settings(), lab.store.verdict, lab.store.playing]),
    panel("charts", chartsView, live),
    panel("inspector", inspectorView, () => [
      ...settings(),
      lab.store.inspection,
      lab.picked,
      lab.tool,
      theme,
    ]),
    panel("memories", memoriesView, () => [
      ...settings(),
      ownSets.list,
      ownSets.loaded,
      openSet(lab.setup),
    ]),
    panel("noise", noiseView, settings),
    panel("network", networkView, settings),
    panel(
      "exercise",
      () => exerciseView(lab, trials),
      () => [...settings(), trials.list],
    ),
  ];

  const restoreFocus = keepFocus(byId("lab"), () => document.getElementById("run"));
  let wasLocked = false;
  let shownPick = lab.picked;
  let theme = 0;

  function drawFrame() {
    const now = performance.now();
    const { store } = lab;
    const flipsWaiting = store.catchUp(now);
    const inspecting = !lab.hidden.has("inspector");
    const followed =
      store.playing && (store.snapshot?.speed ?? 0) > 5 ? null : store.inspection?.neuron;
    const fading = grid.draw(store, now, {
      painted: store === lab.own ? lab.painted : undefined,
      inspected: inspecting ? (lab.picked ?? followed) : null,
      cursor: input.visibleCursor,
      marks: inspecting,
    });
    const hadFocus = byId("lab").contains(document.activeElement);
    for (const draw of panels) draw(lab);
    byId("settings").hidden = !byId("settings").querySelector(".card:not([hidden])");
    byId("lab").classList.toggle("with-noise", !lab.hidden.has("noise"));
    byId("lab").classList.toggle(
      "inspecting",
      inspecting && (lab.tool === "inspect" || lab.picked !== null),
    );
    byId("lab").classList.toggle("locked", lab.readOnly);
    byId("lab").classList.toggle("following", store !== lab.own);
    // On a phone the inspector may be out of sight when a neuron is picked.
    if (
      lab.picked !== shownPick &&
      (lab.picked === null || lab.picked === store.inspection?.neuron)
    ) {
      shownPick = lab.picked;
      if (shownPick !== null) byId("inspector").scrollIntoView({ block: "nearest" });
    }
    if ((hadFocus || wasLocked) && !lab.readOnly) restoreFocus();
    wasLocked = lab.readOnly;
    byId("lab").setAttribute("aria-busy", String(!lab.patterns));
    shareButton?.toggleAttribute("disabled", !store.snapshot);
    if (flipsWaiting || fading) requestFrame();
  }

  const shareButton = document.getElementById("share-button");
  shareButton?.addEventListener("click", async () =>
    (await lazily(() => import("./share.js")))?.openShare(lab),
  );
  addEventListener("themechange", () => theme++);
  lab.addEventListener("change", requestFrame);
  ownSets.addEventListener("load", requestFrame);
  requestFrame();
}

/** @param {string} id @param {(lab: Lab) => unknown} view @param {() => unknown[]} inputs */
function panel(id, view, inputs) {
  const element = byId(id);
  /** @type {unknown[]} */
  let drawnFor = [];
  return (/** @type {Lab} */ lab) => {
    const present = inputs();
    if (present.every((value, index) => value === drawnFor[index])) return;
    drawnFor = present;
    element.hidden = lab.hidden.has(element.dataset.control ?? "");
    if (!element.hidden && (lab.store.snapshot || view === waitingView)) render(view(lab), element);
  };
}

/** @param {Lab} lab */
function waitingView({ session, store }) {
  if (session.training === null) return store.snapshot ? nothing : html`<p>${_("Connecting…")}</p>`;
  const label = _("Training the network…");
  return html`<p>${label}</p>
    <progress aria-label=${label} value=${session.training || nothing}></progress>`;
}
