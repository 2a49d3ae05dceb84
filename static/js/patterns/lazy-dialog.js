/** The dialogs' scripts and styles are fetched on first use, to keep the lab's page small. */

import { lazily } from "../shared/lazy.js";

/** @type {Promise<unknown> | undefined} */
let styles;

/** Like `lazily`, with the style sheets. @template Module @param {() => Promise<Module>} load */
export function lazyDialog(load) {
  return lazily(async () => {
    styles ??= Promise.all(["patterns", "patterns-import", "patterns-weights"].map(addStyleSheet));
    return (await Promise.all([load(), styles]))[0];
  });
}

/** @param {string} name */
function addStyleSheet(name) {
  const href = new URL(`../../css/${name}.css`, import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((onload, onerror) => Object.assign(link, { onload, onerror }));
}
