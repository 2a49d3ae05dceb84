/** What the server put in the page, and the controls that every page has. */

import { browserStorage, tabStorage } from "./storage.js";

/**
 * `person` names whom the page is for: a student, a teacher, or "guest".
 * @typedef {{code: string, name: string, home: string, isTeacher: boolean}} InClass
 * @type {{root: string, strings: Record<string, string | string[]>, data: Record<string, any>,
 *   person: string, inClass: InClass | null}}
 */
export const page = JSON.parse(byId("page-data").textContent ?? "");

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** A path on this server, which may sit under a prefix. @param {string} path */
export function url(path) {
  return page.root + path;
}

// What a tab remembers of a student or a teacher is not for the next person who uses it.
const lastPerson = tabStorage.get("person");
if (lastPerson && lastPerson !== page.person) tabStorage.clear();
if (page.person !== "guest") tabStorage.set("person", page.person);

// A double click, or a held Enter, must not do twice what cannot be taken back.
/** @param {MouseEvent | KeyboardEvent} event */
function ignoreRepeat(event) {
  const isRepeat = "key" in event ? event.repeat && event.key === "Enter" : event.detail > 1;
  const once = "button[data-once], [data-once] button, [method=post] button";
  if (!(isRepeat && /** @type {Element} */ (event.target).closest(once))) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreRepeat, { capture: true });
addEventListener("keydown", ignoreRepeat, { capture: true });

let waitingFor = 0;

/**
 * Show a bar across the top of the page, should `work` take long enough to notice.
 * @template T @param {Promise<T>} work
 */
export function withProgress(work) {
  const count = (/** @type {number} */ change) => {
    waitingFor += change;
    byId("progress-bar").hidden = waitingFor === 0;
  };
  count(1);
  return work.finally(() => count(-1));
}

byId("menu-button").addEventListener("click", () => {
  const button = byId("menu-button");
  button.setAttribute("aria-expanded", String(button.getAttribute("aria-expanded") === "false"));
});

const { dataset } = document.documentElement;

/** @param {boolean} isDark */
function showTheme(isDark) {
  dataset.theme = isDark ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", ({ matches }) => {
  if (!browserStorage.keys().includes("theme")) showTheme(matches);
});
byId("theme-button").addEventListener("click", () => {
  showTheme(dataset.theme !== "dark");
  browserStorage.set("theme", dataset.theme);
});

for (const link of document.querySelectorAll("a")) {
  const { language } = link.dataset;
  if (!language) continue;
  // The rest of the query is the setup, and must survive the switch.
  link.addEventListener("click", () => {
    const target = new URL(location.href);
    target.searchParams.set("lang", language);
    link.href = target.href;
  });
}
