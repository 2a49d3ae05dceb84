/** Small pieces of interface that every page uses. */

import { html, render } from "lit-html";
import { _ } from "./i18n.js";
import { byId } from "./page.js";

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  start: "M6 5v14M19 5v14l-9-7z",
  back: "m14 6-6 6 6 6",
  forward: "m10 6 6 6-6 6",
  again: "M20 12a8 8 0 1 1-2.6-5.9M19 3v4.5h-4.5",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  draw: "m4 20 1-5L16 4l4 4L9 19z",
  inspect: "M16 16l5 5M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0",
  close: "M6 6l12 12M18 6 6 18",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4m0 4v.01",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
}

/**
 * A disabled button would drop the keyboard's focus, so this one only says that it is.
 * @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} action
 */
export function iconButton(name, label, action, disabled = false) {
  return html`<button type="button" class="icon" aria-label=${label} title=${label}
    aria-disabled=${disabled} @click=${() => disabled || action()}>${icon(name)}</button>`;
}

/** A message that shows for a while. @param {string} text */
export function toast(text) {
  // A modal dialog covers the rest of the page, so it has a place of its own for these.
  const place = [...document.querySelectorAll("dialog[open] > .toasts")].at(-1) ?? byId("toasts");
  const line = document.createElement("p");
  line.textContent = text;
  place.replaceChildren(line);
  setTimeout(() => line.remove(), 3000 + 50 * text.length);
}

/**
 * A modal dialog. `show` sets its content, and may be called again.
 * @param {string} title @param {{wide?: boolean, onClose?: () => void}} [options]
 */
export function openDialog(title, { wide = false, onClose } = {}) {
  const element = document.createElement("dialog");
  element.classList.toggle("wide", wide);
  element.setAttribute("aria-label", title);
  element.addEventListener("close", () => {
    element.remove();
    onClose?.();
  });
  const close = () => {
    element.close();
    element.remove(); // the event comes later, when the next dialog may already be open
  };
  /** @param {unknown} content */
  const show = (content) => {
    render(
      html`<header class="spread"><h2 tabindex="-1">${title}</h2>${iconButton("close", _("Close"), close)}</header>
        <div class="stack">${content}</div>
        <div class="toasts" role="status"></div>`,
      element,
    );
  };
  show(html`<p class="muted">${_("One moment…")}</p>`);
  document.body.append(element);
  element.showModal();
  element.querySelector("button")?.focus();
  /** For news that must be read: a key that is tapped again then presses nothing. */
  const focusTitle = () => element.querySelector("h2")?.focus();
  return { element, show, close, focusTitle };
}

/** The field that an event came from. @param {Event} event */
export function fieldOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}

/**
 * Wrap an async action so that one call runs at a time, and only the latest waits its turn.
 * @template {unknown[]} A @param {(...args: A) => Promise<unknown>} action
 * @returns {(...args: A) => Promise<void>}
 */
export function latestOnly(action) {
  /** @type {A | null} */
  let waiting = null;
  let running = false;
  return async (...args) => {
    waiting = args;
    if (running) return;
    running = true;
    while (waiting) {
      const next = waiting;
      waiting = null;
      await action(...next);
    }
    running = false;
  };
}

/** Wrap `draw` so that it runs in the next frame, however often it is called. @param {() => void} draw */
export function oncePerFrame(draw) {
  let requested = false;
  const drawNow = () => {
    requested = false;
    draw();
  };
  return () => {
    if (!requested) requestAnimationFrame(drawNow);
    requested = true;
  };
}

/**
 * Returns a function that starts each piece of work once the one before it has finished.
 * @param {Promise<unknown>} last what the first must wait for
 */
export function workQueue(last = Promise.resolve()) {
  /** @template T @param {() => Promise<T>} work */
  return (work) => {
    const done = last.then(work);
    last = done;
    return done;
  };
}
