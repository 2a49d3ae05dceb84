/** CSV that is safe to open in Excel, for tables that only the browser has. */

import { editable } from "./i18n.js";

// Where decimals take a comma, Excel expects semicolons between the cells.
const SEPARATOR = editable(0.5).includes(",") ? ";" : ",";

/** @param {(string | number)[][]} rows */
export function spreadsheet(rows) {
  const lines = rows.map((row) => `${row.map(asCell).join(SEPARATOR)}\r\n`);
  // The byte-order mark tells Excel that this is UTF-8.
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}

/** @param {string | number} value */
function asCell(value) {
  if (typeof value === "number") return editable(value);
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
