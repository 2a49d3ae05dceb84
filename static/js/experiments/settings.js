/** The fields beside the result. An experiment's own come from its parameters on the server. */

import { html, nothing } from "lit-html";
import { ownSets, setupFor } from "../patterns/own-sets.js";
import { setChoice } from "../patterns/set-choice.js";
import { checkField, choiceField, numberField } from "../shared/fields.js";
import { _ } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { picture } from "../shared/picture.js";
import { setupFields } from "../shared/setup-fields.js";

/** @import { Choice } from "../patterns/set-choice.js" */
/** @import { ExperimentState, Parameter } from "./state.js" */

const MOST_PICTURES = 15;
const { rules, budget } = page.data;

/** @type {ExperimentState | undefined} */
let shownState;
ownSets.addEventListener("load", () => shownState?.dispatchEvent(new Event("change")));

/** @param {ExperimentState} state */
export function settingsView(state) {
  const network = setupFields(state.setup, rules, (changes) => state.changeSetup(changes));
  const needed = state.definition.parameters.filter(
    ({ only_if: [name, value] }) => !name || state.setting(name) === value,
  );
  /** @param {boolean} numeric */
  const own = (numeric) =>
    needed
      .filter(({ kind }) => ["whole", "number", "share"].includes(kind) === numeric)
      .map((parameter) => parameterField(state, parameter));
  // Every experiment runs as it is, so its settings wait behind a disclosure.
  return html`<section class="card stack tight">${patternsView(state)} ${network.rule}</section>
    <details class="card" id="own-settings">
      <summary>${_("Adjust this experiment")}</summary>
      <div class="fields">${own(false)} ${own(true)} ${network.seed}</div>
      <p class="muted small">${_("One experiment may use about {budget} s of computing.", { budget })}</p>
    </details>
    <details class="card">
      <summary>${_("Network settings")}</summary>
      <div class="fields">
        ${network.order} ${network.tie} ${network.threshold} ${network.limit}
        ${network.numeric(_("Temperature"), "temperature")}
        ${network.numeric(_("Sweeps to cool to 0"), "cool_down")}
        ${network.degree} ${network.diagonal}
      </div>
    </details>`;
}

/** @param {ExperimentState} state */
function patternsView(state) {
  const { setup, set, stored } = state;
  shownState = state;
  const choose = (/** @type {Choice} */ choice) => state.changeSetup(setupFor(choice));
  const pictures = stored
    .slice(0, MOST_PICTURES)
    .map(({ name, bits }) => set && picture(bits, set, { label: name }));
  return html`${setChoice(_("Memories"), setup, choose, { also: state.firstSetup })}
    <div class="stored small muted">${pictures}${stored.length > MOST_PICTURES ? `+${stored.length - MOST_PICTURES}` : nothing}</div>`;
}

/** @param {ExperimentState} state @param {Parameter} parameter */
function parameterField(state, { name, label, kind, choices, unset }) {
  const value = state.setting(name);
  const set = (/** @type {unknown} */ to) => state.changeSettings({ [name]: to });
  if (kind === "whole") return numberField(label, value, set, { whole: true });
  if (kind === "number") return numberField(label, value, set);
  if (kind === "share") {
    return numberField(`${label} (%)`, value * 100, (typed) =>
      set(Number((typed / 100).toFixed(6))),
    );
  }
  if (kind === "choice") return choiceField(label, value, Object.fromEntries(choices), set);
  if (kind === "pattern") {
    // An object would put names such as "3" first, whatever their order in the set.
    const names = state.stored.map((each) => [`=${each.name}`, each.name]);
    const options = { "=": unset, ...Object.fromEntries(names) };
    return choiceField(label, `=${value}`, options, (key) => set(key.slice(1)));
  }
  /** @type {string[]} */
  const chosen = Array.isArray(value) ? value : value.split(",");
  const others = choices.filter(([key]) => key !== state.setup.rule);
  const boxes = others.map(([key, title]) =>
    checkField(title, chosen.includes(key), (on) =>
      set(on ? [...chosen, key] : chosen.filter((each) => each !== key)),
    ),
  );
  return html`<fieldset><legend>${label}</legend><div class="boxes">${boxes}</div></fieldset>`;
}
