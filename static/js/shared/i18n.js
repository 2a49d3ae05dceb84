/** Translation and numbers. Write each text as one double-quoted literal, so that it is found. */

import { page } from "./page.js";

/** @typedef {Record<string, string | number>} Values */

export const language = document.documentElement.lang;
const plurals = new Intl.PluralRules(language);
const pluralOrder = /** @type {const} */ (["zero", "one", "two", "few", "many", "other"]).filter(
  (category) => plurals.resolvedOptions().pluralCategories.includes(category),
);
/** @type {Map<number | undefined, Intl.NumberFormat>} */
const formats = new Map();
const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?$/i;
// One mark between the groups of three, and then maybe another before the decimals.
const GROUPED = /^([+-]?[1-9]\d{0,2}([.,\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

/** @param {string} text @param {Values} [values] */
export function _(text, values) {
  const found = page.strings[text];
  return fill(typeof found === "string" ? found : text, values);
}

/**
 * The form for `n`, which fills the placeholder {n}.
 * @param {string} one @param {string} many @param {number} n @param {Values} [values]
 */
export function ngettext(one, many, n, values) {
  const forms = page.strings[one];
  const english = n === 1 ? one : many;
  const form = pluralOrder.indexOf(plurals.select(n));
  // A catalogue may have fewer forms than the language has categories, as French does.
  const text = Array.isArray(forms) ? forms[Math.min(form, forms.length - 1)] : english;
  return fill(text, { n, ...values });
}

/** @param {string} text @param {Values} [values] */
function fill(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => {
    const value = values[name] ?? placeholder;
    return typeof value === "number" ? number(value) : value;
  });
}

/** With exactly `digits` decimals, or as many as it needs. @param {number} value @param {number} [digits] */
export function number(value, digits) {
  let format = formats.get(digits);
  if (!format) {
    const decimals = { minimumFractionDigits: digits ?? 0, maximumFractionDigits: digits ?? 4 };
    format = new Intl.NumberFormat(language, decimals);
    formats.set(digits, format);
  }
  const text = format.format(Math.abs(value));
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/** @param {number} value @param {number} [digits] */
export function signed(value, digits) {
  return (value > 0 ? "+" : "") + number(value, digits);
}

/** @param {number} share @param {number} [digits] */
export function percent(share, digits = 0) {
  return `${number(share * 100, digits)}%`;
}

/** @param {number} seconds since 1970 */
export function dateText(seconds) {
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  return new Date(seconds * 1000).toLocaleString(language, style);
}

/** A number as a field shows it: no grouping, so that it reads back. @param {number} value */
export function editable(value) {
  return value.toLocaleString(language, { useGrouping: false, maximumFractionDigits: 10 });
}

/**
 * What a typed number may mean. "1,500" has two readings, unless a whole number is expected or
 * the comma is this language's decimal mark.
 * @param {string} text @param {{whole?: boolean}} [expected]
 */
export function readingsOf(text, { whole = false } = {}) {
  const typed = text.trim().replace("−", "-");
  const decimal = DECIMAL.test(typed) ? [Number(typed.replace(",", "."))] : [];
  const [, thousands, mark, fraction = ""] = typed.match(GROUPED) ?? [];
  if (!thousands) return decimal;
  const grouped = Number(`${thousands.replaceAll(mark, "")}.${fraction}`);
  if (whole || !decimal.length) return [grouped];
  return editable(0.5).includes(mark) ? decimal : [...decimal, grouped];
}
