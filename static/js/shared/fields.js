/** Form fields that show the server's value, and return to it if a change is refused. */

import { html } from "lit-html";
import { _, editable, readingsOf } from "./i18n.js";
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
  return html`<label class="field choice-field">
    <span class=${labelHidden ? "visually-hidden" : ""}>${label}</span>
    <select @change=${change}>
      ${Object.entries(choices).map(
        ([name, title]) =>
          html`<option value=${name} .selected=${name === value}>${title}</option>`,
      )}
    </select>
  </label>`;
}

/**
 * The number typed in a field, or NaN once the user has been told what is wrong with it.
 * @param {string} label @param {string} text @param {{whole?: boolean}} [expected]
 */
export function readNumber(label, text, expected) {
  const readings = readingsOf(text, expected);
  if (readings.length === 1) return readings[0];
  const [one, other] = readings.map(editable);
  toast(
    readings.length
      ? _("{field}: {text} could mean {one} or {other}. Type one of those.", {
          field: label,
          text,
          one,
          other,
        })
      : _("{field} must be a number.", { field: label }),
  );
  return Number.NaN;
}

/**
 * @param {string} label @param {number} value @param {(value: number) => Outcome} set
 * @param {{whole?: boolean}} [expected]
 */
export function numberField(label, value, set, expected) {
  /** @param {Event} event */
  const change = async (event) => {
    const field = fieldOf(event);
    const typed = readNumber(label, field.value, expected);
    const isSet = !Number.isNaN(typed) && (await set(typed)).ok;
    if (!isSet) field.value = editable(value);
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
 * @param {(value: number) => unknown} slider.set called all through a drag; it may be async
 */
export function sliderField({ label, reading, value, max, step = 1, set }) {
  /** @param {Event} event */
  const slide = async (event) => {
    const hand = dragged.get(label) ?? { value, unanswered: 0 };
    dragged.set(label, hand);
    const field = fieldOf(event);
    hand.value = field.valueAsNumber;
    hand.unanswered++;
    await set(hand.value);
    if (--hand.unanswered) return;
    dragged.delete(label);
    // By the next frame the answer has been drawn. If it was a refusal, the slider goes back.
    requestAnimationFrame(() => {
      if (!dragged.has(label)) field.value = field.defaultValue;
    });
  };
  return html`<label class="slider">
    <span class="spread">${label}<span class="muted figures" aria-hidden="true">${reading}</span></span>
    <input type="range" min="0" max=${max} step=${step} aria-valuetext=${reading}
      value=${value} .value=${String(dragged.get(label)?.value ?? value)} @input=${slide} />
  </label>`;
}
