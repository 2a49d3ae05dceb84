/** Moves what release 0.1 kept in the browser for a page to the person that it belongs to. */

import { page, url } from "./page.js";
import { browserStorage } from "./storage.js";

const path = location.pathname.slice(page.root.length);
const home = path.match(/^\/c\/\w+(\/teacher)?/)?.[0] ?? (path === "/" ? path : null);
// On a class's pages a guest is someone new. The student whose work it was has left the class.
const hasOwner = home === "/" || page.person !== "guest";

for (const list of home ? ["trials", "unsaved"] : []) {
  const [old, present] = [`${list} ${url(home ?? "")}`, `${list} ${page.person}`];
  const items = hasOwner ? (browserStorage.get(old) ?? []) : [];
  browserStorage.remove(old);
  // The worksheet's trials were never shown.
  browserStorage.remove(`${old.replace(/\/$/, "")}/worksheet`);
  if (items.length) browserStorage.set(present, [...items, ...(browserStorage.get(present) ?? [])]);
}
