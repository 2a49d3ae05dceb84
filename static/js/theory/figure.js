/** One live figure: a small network, its buttons, and what is happening in words. */

import { html, nothing, render } from "lit-html";
import { diagram } from "../shared/diagram.js";
import { _, number } from "../shared/i18n.js";
import { url } from "../shared/page.js";
import { differences, picture } from "../shared/picture.js";
import { cellUnder, describeCell, movedCell } from "../shared/run/cells.js";
import { energyCurve } from "../shared/run/energy.js";
import { Grid } from "../shared/run/grid.js";
import { equations, inWords } from "../shared/run/inspection.js";
import { RunStore } from "../shared/run/store.js";
import { headline } from "../shared/run/verdict.js";
import { icon, iconButton, oncePerFrame } from "../shared/ui.js";

/** @import { SharedRun } from "./shared-run.js" */
/**
 * @typedef {object} Definition
 * @property {{label: string, setup: object}[]} choices
 * @property {string[]} shows
 * @property {number} speed
 * @property {number[][]} [weights]
 */

export class Figure {
  /** The figure's run while another figure is live. */
  frozen = new RunStore();
  #choice = 0;
  /** What the lab opens: the chosen setup, or the run from the student's last click on. */
  #labSetup = {};
  /** @type {number | null} The keyboard's cell. */
  #cursor = null;
  redraw = oncePerFrame(() => this.#draw());
  /** @type {Grid | null} */
  #grid = null;

  /** @param {HTMLElement} element @param {Definition} definition @param {SharedRun} sharedRun */
  constructor(element, definition, sharedRun) {
    this.element = element;
    this.definition = definition;
    this.sharedRun = sharedRun;
    this.#choose(0);
  }

  get store() {
    return this.sharedRun.live === this ? this.sharedRun.session.store : this.frozen;
  }

  #draw() {
    const { store } = this;
    const now = performance.now();
    if (!store.snapshot) return;
    const flipsWaiting = store.catchUp(now);
    render(this.#view(), this.element);
    const canvas = this.element.querySelector("canvas");
    if (canvas) this.#grid ??= new Grid(canvas, this.redraw);
    if (this.sharedRun.live === this) {
      this.sharedRun.session.inspect(this.definition.shows.includes("equations"));
    }
    const fading = this.#grid?.draw(store, now, {
      inspected: store.inspection?.neuron,
      cursor: this.#cursor,
    });
    if (flipsWaiting || fading) this.redraw();
  }

  /** @param {number} choice */
  #choose(choice) {
    this.#choice = choice;
    const { setup } = this.definition.choices[choice];
    this.sharedRun.use(this, () => (this.#labSetup = setup), { setup });
  }

  /** @param {number} cell */
  #toggle(cell) {
    const value = this.store.cells[cell] ? -1 : 1;
    this.sharedRun.use(this, async (session) => {
      const { ok, setup, state, time } = await session.send("edit", { cells: [cell], value });
      if (ok) this.#labSetup = { ...setup, cue: state, drawn: true, since: time };
      this.redraw();
    });
  }

  #labLink() {
    const fields = Object.entries(this.#labSetup).flatMap(([name, value]) =>
      [value].flat().map((each) => [name, String(each)]),
    );
    return `${url("/theory/lab")}?${new URLSearchParams(fields)}`;
  }

  #view() {
    const { store, sharedRun } = this;
    const { choices, shows, weights } = this.definition;
    const choiceButtons = choices.map(
      ({ label }, index) =>
        html`<button aria-pressed=${index === this.#choice} @click=${() => this.#choose(index)}>${label}</button>`,
    );
    const network = weights
      ? diagram(weights, store.cells, (neuron) => this.#toggle(neuron))
      : this.#canvas();
    const toggle = () =>
      sharedRun.use(this, (session) => (session.store.playing ? session.pause() : session.play()));
    const step = () => sharedRun.use(this, (session) => session.send("step", { unit: "update" }));
    return html`${choices.length > 1 ? html`<div class="row">${choiceButtons}</div>` : nothing}
      <div class="scene">
        <div class="frame">${network}</div>
        <div class="stack tight">${this.#commentary()}</div>
      </div>
      <div class="row">
        <button class="primary" @click=${toggle}>
          ${icon(store.playing ? "pause" : "play")}${store.playing ? _("Pause") : store.verdict ? _("Replay") : _("Run")}
        </button>
        ${shows.includes("equations") ? html`<button @click=${step}>${_("One neuron")}</button>` : nothing}
        ${iconButton("start", _("Back to the start"), () => this.#choose(this.#choice))}
        <a href=${this.#labLink()}>${_("Open in the lab")}</a>
      </div>`;
  }

  #canvas() {
    const { snapshot, cells } = this.store;
    if (!snapshot) return nothing;
    /** @param {number | null} cell */
    const point = (cell) => {
      this.#cursor = cell;
      this.redraw();
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const cell = Math.min(this.#cursor ?? 0, cells.length - 1);
      const moved = movedCell(cell, event.key, snapshot);
      if (moved === null && event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      if (moved === null) this.#toggle(cell);
      point(moved ?? cell);
    };
    const cell = this.#cursor;
    return html`<canvas role="application" tabindex="0" aria-label=${_("The grid of neurons")}
        @click=${(/** @type {MouseEvent} */ event) => this.#toggle(cellUnder(event, snapshot))}
        @keydown=${press} @blur=${() => point(null)}></canvas>
      <p class="visually-hidden" aria-live="polite">
        ${cell === null ? nothing : describeCell(cell, snapshot.cols, cells[cell])}
      </p>`;
  }

  #commentary() {
    const { store } = this;
    const { snapshot, verdict, inspection } = store;
    const { shows, weights } = this.definition;
    const status = verdict
      ? headline(verdict)
      : store.playing
        ? _("Running…")
        : store.time
          ? _("Paused")
          : _("Ready");
    const heading = html`<h3 role="status">${status}</h3>`;
    const energy = html`<p class="figures">${_("Energy")} <strong>${number(store.energy, 2)}</strong></p>`;
    if (shows.includes("equations") && inspection) {
      return html`${heading}<p>${inWords(inspection)}</p>${equations(inspection, true)}`;
    }
    if (shows.includes("energy") || weights || !snapshot?.original) {
      return html`${heading}${energy}${energyCurve(store)}`;
    }
    const { state } = store;
    return html`${heading}
      <div class="thumbnails muted">
        <div>${picture(snapshot.original, snapshot)}${_("Original")}</div>
        <div>${picture(state, snapshot, { marks: differences(snapshot.original, state) })}${_("Wrong cells")}</div>
      </div>`;
  }
}
