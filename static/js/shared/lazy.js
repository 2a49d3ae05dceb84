/** Scripts that are fetched only when a button needs them. */

import { unlessOffline } from "./connection-status.js";
import { _ } from "./i18n.js";
import { withProgress } from "./page.js";
import { toast } from "./ui.js";

/**
 * The module, or undefined once the student has been told why not.
 * @template Module @param {() => Promise<Module>} load which imports it
 * @returns {Promise<Module | undefined>}
 */
export async function lazily(load) {
  try {
    // A browser may remember a failed import until the page is reloaded, so none is risked.
    const module = await withProgress(unlessOffline(load));
    if (module) return module;
    toast(_("The server cannot be reached."));
  } catch {
    toast(_("Part of the page did not arrive. Reload it: your work is kept."));
  }
}
