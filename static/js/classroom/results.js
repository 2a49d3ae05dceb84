/** The class's runs, pooled: recall against noise, and how they ended. */

import { html, nothing, render } from "lit-html";
import { chart } from "../shared/chart.js";
import { excelChoice } from "../shared/downloads.js";
import { fetchJson } from "../shared/http.js";
import { _, ngettext, number, percent } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { byId, url } from "../shared/page.js";
import { request, socket } from "../shared/socket.js";
import { fieldOf, latestOnly } from "../shared/ui.js";

/** @import { Point } from "../shared/chart.js" */
/** @import { Setup } from "../shared/run/types.js" */
/** @import { Teaching } from "./teaching.js" */
/** @typedef {{setup: Partial<Setup>, runs: number, points: (Point & {runs: number})[]}} Network */

const REFRESH = 700;

/** Returns a function to call when the view is shown. @param {Teaching} teaching */
export function mountResults({ code }) {
  const element = byId("results-view");
  /** @type {{kinds: Record<string, number>, networks: Network[]}} */
  let pool = { kinds: {}, networks: [] };
  let chosen = "";
  /** @type {Map<string, Point[]>} */
  const curves = new Map();

  const refresh = latestOnly(async () => {
    if (element.hidden) return;
    const { ok, kinds, networks } = await request("class_pool", { code });
    if (ok) pool = { kinds, networks };
    draw();
    await new Promise((resolve) => setTimeout(resolve, REFRESH));
  });
  for (const event of ["class_results", "class_removed", "connect"]) socket.on(event, refresh);
  addEventListener("resize", () => element.hidden || draw());

  /** @param {Network} network @param {number} most the largest noise on the axis */
  function curveFor({ setup }, most) {
    const key = JSON.stringify([setup, most]);
    if (!curves.has(key)) {
      curves.set(key, []);
      fetchJson("/experiments/curve", { setup, max_noise: most }).then(({ ok, points }) => {
        if (!ok) return void curves.delete(key);
        curves.set(key, points);
        draw();
      });
    }
    return curves.get(key) ?? [];
  }

  /** @param {Network} network */
  function plot(network) {
    const points = network.points.map((point) => ({
      ...point,
      note: ngettext("{n} different run", "{n} different runs", point.runs),
    }));
    const most = points.some(({ x }) => x > 0.5) ? 1 : 0.5;
    const wide = innerWidth >= 960;
    const curve = curveFor(network, most);
    return chart({
      title: _("The class’s recall against noise"),
      x: { label: _("Noise"), min: 0, max: most, format: percent },
      y: { label: _("Runs that recalled the original"), min: 0, max: 1, format: percent },
      series: [
        {
          name: curve.length ? _("Computed") : _("Computing…"),
          look: "line",
          colour: "ink",
          points: curve,
        },
        { name: _("This class"), look: "dots", colour: 0, points },
      ],
      // On a projector a small drawing is scaled up, so that its words are large.
      width: wide ? 680 : Math.min(680, innerWidth - 64),
      height: wide ? 340 : 300,
    });
  }

  function draw() {
    const { networks, kinds } = pool;
    const network = networks.find(({ setup }) => JSON.stringify(setup) === chosen) ??
      networks[0] ?? { setup: {}, runs: 0, points: [] };
    const choose = (/** @type {Event} */ event) => {
      chosen = fieldOf(event).value;
      draw();
    };
    const choice = html`<select aria-label=${_("Network")} @change=${choose}>
      ${networks.map((each) => html`<option value=${JSON.stringify(each.setup)} .selected=${each === network}>${describe(each)}</option>`)}
    </select>`;
    const home = url(`/c/${code}`);
    render(
      html`<section class="card pooled">
          <div class="wall-head">
            <h2>${_("The class’s recall against noise")}</h2>
            ${networks.length ? choice : nothing}
          </div>
          ${plot(network)}
          <p class="muted small">${network.runs ? _("Each dot pools the runs at one noise level, with its 95% interval. Identical runs count once, and runs changed by hand are left out.") : _("A dot appears as soon as a student finishes a run.")}</p>
        </section>
        <div class="stack">
          <section class="card stack">${endings(kinds)}</section>
          <section class="card stack tight">
            <a class="button primary" href="${home}/results.csv" download>${_("Download the runs (CSV)")}</a>
            <a class="button" href="${home}/students.csv" download>${_("Download the students (CSV)")}</a>
            ${excelChoice()}
          </section>
        </div>`,
      element,
    );
  }
  return refresh;
}

/** @param {Network} network */
function describe({ setup, runs }) {
  const { patterns = labData.defaults.patterns, rule = labData.defaults.rule, ...rest } = setup;
  const others = Object.entries(rest).map(([name, value]) => `${name} = ${value}`);
  const set = labData.presets[patterns] ?? `${_("A shared set")} (${patterns.slice(-6)})`;
  const names = [set, labData.rules[rule].title];
  return `${[...names, ...others].join(" · ")} (${number(runs)})`;
}

/** @param {Record<string, number>} kinds */
function endings(kinds) {
  const total = Object.values(kinds).reduce((sum, n) => sum + n, 0);
  const names = {
    recalled: _("The original"),
    other: _("Another memory"),
    inverse: _("An inverse"),
    mixture: _("A mixture"),
    spurious: _("A spurious state"),
    cycle: _("A two-cycle"),
    limit: _("Stopped at the sweep limit"),
  };
  const lines = Object.entries(names)
    .filter(([kind]) => kinds[kind])
    .map(
      ([kind, name]) => html`<li class=${kind === "recalled" ? "recalled" : ""}>
        <span>${name}</span><strong class="figures">${number(kinds[kind])}</strong>
        <i style="width: ${(100 * kinds[kind]) / total}%"></i>
      </li>`,
    );
  return html`<h2 class="total">${ngettext("{n} saved run", "{n} saved runs", total)}</h2>
    <p class="muted" ?hidden=${!total}>${_("Where they ended")}</p>
    <ul class="endings">${lines}</ul>`;
}
