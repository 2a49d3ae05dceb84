/** Saving patterns, weights and runs as files. */

import { html } from "lit-html";
import { _, language } from "../shared/i18n.js";
import { url } from "../shared/page.js";
import { download, toast } from "../shared/ui.js";

/**
 * @param {string} what such as "run/gif" @param {object | Promise<object>} recipe
 * @param {Element} button shows the wait
 */
export async function saveFile(what, recipe, button) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  const slow = setTimeout(() => toast(_("Preparing the file…")), 100);
  try {
    const response = await fetch(url(`/export/${what}`), {
      method: "POST",
      headers: {
        Accept: "application/json",
        "Accept-Language": language,
        "Content-Type": "application/json",
      },
      body: JSON.stringify(await recipe),
    });
    const name = response.headers.get("Content-Disposition")?.split("filename=")[1];
    if (name) download(name, await response.blob());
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
      saveFile(`${kind}/${format}`, recipe(), /** @type {Element} */ (event.currentTarget));
    return html`<button data-once @click=${save}>${title}</button>`;
  });
  return html`<div class="row" role="group" aria-label=${label}>
    <span class="small muted">${label}</span>${buttons}
  </div>`;
}
