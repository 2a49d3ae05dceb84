/** A verdict in words. */

import { _, ngettext } from "../i18n.js";

/** @import { Verdict } from "./types.js" */

/**
 * Whether the network did what was asked. With no original to repair, any memory will do.
 * @param {Verdict} verdict
 */
export function succeeded({ kind, errors }) {
  return kind === "recalled" || (kind === "other" && errors === undefined);
}

/** The caption of a run's last state. @param {Verdict} verdict */
export function resultCaption({ kind }) {
  return kind === "recalled" ? _("Recognised") : _("Result");
}

/** A few words, for tables and tiles. @param {Verdict} verdict */
export function shortVerdict({ kind, pattern: name, mixture = "" }) {
  if (kind === "recalled") return _("Recognised “{name}”", { name });
  if (kind === "other") return _("Ended on “{name}”", { name });
  if (kind === "inverse") return _("The inverse of “{name}”", { name });
  if (kind === "mixture") return _("A mixture: {mixture}", { mixture });
  if (kind === "cycle") return _("A two-cycle");
  return kind === "limit" ? _("Stopped at the sweep limit") : _("A spurious state");
}

/** Why the run stopped. Where a verdict has no `stop`, its kind says. @param {Verdict} verdict */
export function stopOf({ kind, stop }) {
  return stop ?? (kind === "cycle" || kind === "limit" ? kind : "stable");
}

/** @param {Verdict} verdict */
export function headline(verdict) {
  const { flips, pattern: name } = verdict;
  if (flips === 0 && stopOf(verdict) === "stable") return _("Already stable, 0 flips");
  if (!succeeded(verdict)) return shortVerdict(verdict);
  return verdict.kind === "recalled"
    ? ngettext("Recognised “{name}” after {n} flip", "Recognised “{name}” after {n} flips", flips, {
        name,
      })
    : ngettext("Reached “{name}” after {n} flip", "Reached “{name}” after {n} flips", flips, {
        name,
      });
}

/** Where the run ended, and why it stopped there. @param {Verdict} verdict @param {boolean} hot */
export function explanation(verdict, hot) {
  const { kind, flips, pattern: name } = verdict;
  const stop = stopOf(verdict);
  if (stop === "limit") {
    const why = hot
      ? _("With heat a run never comes to rest, so the sweep limit stopped it.")
      : _("It ran out of sweeps before one passed with no change.");
    return `${whereItEnded(verdict)} ${why}`;
  }
  if (stop === "cycle") {
    const why = _("Updated all at once, the neurons swap between these two states for ever.");
    return kind === "cycle" ? why : `${whereItEnded(verdict)} ${why}`;
  }
  if (kind === "inverse") {
    return _(
      "Inverting every cell leaves each product of two cells the same, so the weights hold the negative too.",
    );
  }
  if (kind === "mixture") {
    return _(
      "Each cell follows the majority of these memories. Nobody stored this, yet it is stable.",
    );
  }
  if (kind === "spurious") {
    return `${_("It is stable, yet nobody stored it.")} ${whereItEnded(verdict)}`;
  }
  if (flips === 0) return _("This is the memory “{name}”, so no neuron wants to change.", { name });
  return kind === "recalled"
    ? _("The result equals the original, and a whole sweep changed nothing.")
    : _("The start lay in this memory’s valley of energy, and the network rolled into it.");
}

/** @param {Verdict} verdict */
function whereItEnded({ kind, distance, pattern: name }) {
  if (kind === "recalled") return _("The result equals the original.");
  if (kind === "inverse") return _("Every cell is the opposite of “{name}”.", { name });
  if (!distance) return _("The state equals “{name}”.", { name });
  return ngettext(
    "The nearest memory is “{name}”, {n} cell away.",
    "The nearest memory is “{name}”, {n} cells away.",
    distance,
    { name },
  );
}
