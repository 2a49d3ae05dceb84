/** CSV that is safe to open in Excel, for tables that only the browser has. */

/** @param {(string | number)[][]} rows */
export function spreadsheet(rows) {
  const lines = rows.map((row) => `${row.map(asCell).join(",")}\r\n`);
  // The byte-order mark tells Excel that this is UTF-8.
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}

/** @param {string | number} value */
function asCell(value) {
  if (typeof value === "number") return value;
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
