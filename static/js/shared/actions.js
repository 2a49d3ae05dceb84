/** What a dialog's buttons and forms do: ask first, copy a link, and never act twice. */

import { html } from "lit-html";
import { _ } from "./i18n.js";
import { openDialog, toast } from "./ui.js";

/** Resolves to whether they agreed. @param {string} action @param {unknown} consequence */
export function confirmed(action, consequence) {
  return new Promise((resolve) => {
    const dialog = openDialog(action, { onClose: () => resolve(false) });
    const agree = () => {
      resolve(true);
      dialog.close();
    };
    dialog.show(html`<p>${consequence}</p>
      <div class="spread">
        <button @click=${dialog.close}>${_("Cancel")}</button>
        <button class="danger" data-once @click=${agree}>${action}</button>
      </div>`);
  });
}

/**
 * navigator.clipboard is missing on the plain http addresses that a class uses. The older way
 * copies the selection, so the text is selected in an unseen field beside the pressed button.
 * @param {string} text @param {Event} click
 */
export function copyText(text, click) {
  const button = /** @type {HTMLElement} */ (click.currentTarget);
  const field = document.createElement("input");
  Object.assign(field, { className: "visually-hidden", readOnly: true, value: text });
  button.after(field);
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy");
  field.remove();
  button.focus();
  toast(isCopied ? _("Copied.") : _("Select the link, and copy it by hand."));
}

/** A link to read and to copy. @param {string} label @param {string} link */
export function copyField(label, link) {
  const copy = (/** @type {Event} */ click) => copyText(link, click);
  return html`<div class="spread">
    <input style="flex: 1" readonly aria-label=${label} .value=${link} />
    <button type="button" class="primary" @click=${copy}>${_("Copy")}</button>
  </div>`;
}

/**
 * Wrap an async action so that calls made while it runs are ignored.
 * @template {unknown[]} A @param {(...args: A) => unknown} action
 * @returns {(...args: A) => Promise<void>}
 */
export function oneAtATime(action) {
  let running = false;
  return async (...args) => {
    if (running) return;
    running = true;
    try {
      await action(...args);
    } finally {
      running = false;
    }
  };
}

/**
 * A form's submit listener. It ignores a second Enter while `action` is under way.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => Promise<unknown>} action
 */
export function onSubmit(action) {
  const act = oneAtATime(action);
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    act(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))), form);
  };
}
