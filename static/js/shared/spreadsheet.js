/** CSV that is safe to open in Excel, and the one setting that every download obeys. */

import { html } from "lit-html";
import { _, number } from "./i18n.js";
import { url } from "./page.js";
import { fieldOf } from "./ui.js";

const A_YEAR = 365 * 86_400;
// Where Excel expects the other separator, a new cell begins after a comma or a semicolon.
const RISKY_PLACE = /(^|[,;])(?=[\t\r\n]|[\s"]*['=+\-@＝＋－＠])/g;

/** The choice is in a cookie, so that the server's downloads obey it too. */
function hasDecimalComma() {
  const chosen = document.cookie.match(/(?:^|; )decimal=(\w+)/)?.[1];
  return chosen ? chosen === "comma" : number(0.5).includes(",");
}

/** A box to put beside a download. */
export function excelChoice() {
  const choose = (/** @type {Event} */ event) => {
    const choice = fieldOf(event).checked ? "comma" : "point";
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https.
    document.cookie = `decimal=${choice}; path=${url("") || "/"}; max-age=${A_YEAR}; samesite=lax`;
    for (const box of document.querySelectorAll(".excel-choice input")) {
      Object.assign(box, { checked: choice === "comma" });
    }
  };
  return html`<label class="check small excel-choice">
    <input type="checkbox" .checked=${hasDecimalComma()} @change=${choose} />
    ${_("My Excel writes 0,75 with a comma")}
  </label>`;
}

/** For tables that only the browser has. @param {(string | number)[][]} rows */
export function spreadsheet(rows) {
  // Where decimals take a comma, Excel expects semicolons between the cells.
  const [point, separator] = hasDecimalComma() ? [",", ";"] : [".", ","];
  const asCell = (/** @type {string | number} */ value) =>
    typeof value === "number"
      ? String(value).replace(".", point)
      : `"${value.replace(RISKY_PLACE, "$1'").replaceAll('"', '""')}"`;
  const lines = rows.map((row) => `${row.map(asCell).join(separator)}\r\n`);
  // The byte-order mark tells Excel that this is UTF-8.
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}
