/** Form fields that show the server's value, and return to it if a change is refused. */

import { html } from "lit-html";
import { _, editable, parseNumber } from "./i18n.js";
import { fieldOf, toast } from "./ui.js";

/** @typedef {Promise<{ok: boolean}>} Outcome */

/**
 * Where the hand has each slider. On a slow link, an old answer must not pull it back.
 * @type {Map<string, {value: number, unanswered: number}>}
 */
const dragged = new Map();

/**
 * @param {string} label @param {string} value @param {Record<string, string>} choices
 * @param {(value: string) => Outcome} set
 */
export function choiceField(label, value, choices, set, labelHidden = false) {
  /** @param {Event} event */
  const change = async (event) => {
    const field = fieldOf(event);
    if (!(await set(field.value)).ok) field.value = value;
  };
  return html`<label class="field">
    <span class=${labelHidden ? "visually-hidden" : ""}>${label}</span>
    <select @change=${change}>
      ${Object.entries(choices).map(
        ([name, title]) =>
          html`<option value=${name} .selected=${name === value}>${title}</option>`,
      )}
    </select>
  </label>`;
}

/** It takes a decimal comma too. @param {string} label @param {number} value @param {(value: number) => Outcome} set */
export function numberField(label, value, set) {
  /** @param {Event} event */
  const change = async (event) => {
    const field = fieldOf(event);
    const typed = parseNumber(field.value);
    if (!Number.isFinite(typed)) toast(_("{field} must be a number.", { field: label }));
    else if ((await set(typed)).ok) return;
    field.value = editable(value);
  };
  return html`<label class="field">${label}<input .value=${editable(value)} @change=${change} /></label>`;
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => Outcome} set */
export function checkField(label, checked, set) {
  /** @param {Event} event */
  const change = async (event) => {
    const field = fieldOf(event);
    if (!(await set(field.checked)).ok) field.checked = checked;
  };
  return html`<label class="check"><input type="checkbox" .checked=${checked} @change=${change} />${label}</label>`;
}

/**
 * @param {object} slider
 * @param {string} slider.label
 * @param {string} slider.reading the value in words
 * @param {number} slider.value
 * @param {number} slider.max
 * @param {number} [slider.step]
 * @param {(value: number) => unknown} slider.set called all through a drag
 */
export function sliderField({ label, reading, value, max, step = 1, set }) {
  /** @param {Event} event */
  const slide = async (event) => {
    const hand = dragged.get(label) ?? { value, unanswered: 0 };
    dragged.set(label, hand);
    hand.value = fieldOf(event).valueAsNumber;
    hand.unanswered++;
    await set(hand.value);
    if (--hand.unanswered === 0) dragged.delete(label);
  };
  return html`<label class="slider">
    <span class="spread">${label}<span class="muted figures" aria-hidden="true">${reading}</span></span>
    <input type="range" min="0" max=${max} step=${step} aria-valuetext=${reading}
      .value=${String(dragged.get(label)?.value ?? value)} @input=${slide} />
  </label>`;
}
