/** A verdict in words. */

import { _, ngettext } from "../i18n.js";

/** @import { Verdict } from "./types.js" */

/** A few words, for tables and tiles. @param {Verdict} verdict */
export function shortVerdict({ kind, pattern: name, mixture = "" }) {
  if (kind === "recalled") return _("Recognised “{name}”", { name });
  if (kind === "other") return _("Ended on “{name}”", { name });
  if (kind === "inverse") return _("The inverse of “{name}”", { name });
  if (kind === "mixture") return _("A mixture: {mixture}", { mixture });
  if (kind === "cycle") return _("A two-cycle");
  return kind === "limit" ? _("Stopped at the sweep limit") : _("A spurious state");
}

/** @param {Verdict} verdict */
export function headline(verdict) {
  const { kind, flips, pattern: name } = verdict;
  if (flips === 0 && kind !== "limit") return _("Already stable, 0 flips");
  if (kind !== "recalled") return shortVerdict(verdict);
  return ngettext(
    "Recognised “{name}” after {n} flip",
    "Recognised “{name}” after {n} flips",
    flips,
    {
      name,
    },
  );
}

/** What happened, and why. @param {Verdict} verdict @param {boolean} hot */
export function explanation(verdict, hot) {
  const { kind, flips, distance, pattern: name } = verdict;
  const nearest = distance
    ? ngettext(
        "The nearest memory is “{name}”, {n} cell away.",
        "The nearest memory is “{name}”, {n} cells away.",
        distance,
        { name },
      )
    : _("The state equals “{name}”.", { name });
  if (kind === "limit") {
    const why = hot
      ? _("With heat, a run never comes to rest.")
      : _("It ran out of sweeps before one passed with no change.");
    return `${why} ${nearest}`;
  }
  if (kind === "cycle") {
    return _("Updated all at once, the neurons swap between these two states for ever.");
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
  if (kind === "spurious") return `${_("It is stable, yet nobody stored it.")} ${nearest}`;
  if (flips === 0) return _("This is the memory “{name}”, so no neuron wants to change.", { name });
  return kind === "recalled"
    ? _("The result equals the original, and a whole sweep changed nothing.")
    : _("The start lay in this memory’s valley of energy, and the network rolled into it.");
}
