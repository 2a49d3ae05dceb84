/** Saving files that the server writes, and the one setting that every CSV obeys. */

import { html } from "lit-html";
import { _, language, number } from "./i18n.js";
import { url } from "./page.js";
import { fieldOf, toast } from "./ui.js";

const A_YEAR = 365 * 86_400;

/** The choice is in a cookie, which the server reads when it writes a file. */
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

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {Event} click its button shows the wait
 * @param {string} path @param {object | Promise<object>} body
 * @param {string} [name] for the file, in place of the server's
 */
async function saveFile(click, path, body, name) {
  const button = /** @type {Element} */ (click.currentTarget);
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  const slow = setTimeout(() => toast(_("Preparing the file…")), 100);
  try {
    const response = await fetch(url(path), {
      method: "POST",
      headers: {
        Accept: "application/json",
        "Accept-Language": language,
        "Content-Type": "application/json",
      },
      body: JSON.stringify(await body),
    });
    const offered = response.headers.get("Content-Disposition")?.split("filename=")[1];
    if (offered) download(name ?? offered, await response.blob());
    else toast((await response.json()).error.message);
  } catch {
    toast(_("The server cannot be reached."));
  }
  clearTimeout(slow);
  button.removeAttribute("aria-disabled");
}

/**
 * @param {string} label @param {string} kind @param {Record<string, string>} formats
 * @param {() => object | Promise<object>} recipe is asked at each download
 */
export function downloadRow(label, kind, formats, recipe) {
  const buttons = Object.entries(formats).map(([format, title]) => {
    const save = (/** @type {Event} */ event) =>
      saveFile(event, `/export/${kind}/${format}`, recipe());
    return html`<button data-once @click=${save}>${title}</button>`;
  });
  return html`<div class="row" role="group" aria-label=${label}>
    <span class="small muted">${label}</span>${buttons}
  </div>`;
}

/** Save a table that only the page has. @param {Event} click @param {string} name @param {unknown[][]} rows */
export function saveCsv(click, name, rows) {
  return saveFile(click, "/export/table", { rows }, name);
}
