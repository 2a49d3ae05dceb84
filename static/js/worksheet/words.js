/** Wording that the student's, the teacher's and the printed pages share. */

import { _, ngettext, number } from "../shared/i18n.js";

/** @import { Heading, Standing, Status, Summary } from "./types.js" */

/** Colour never carries a status alone. @type {Record<Status, string>} */
export const SIGNS = { new: "", begun: "…", wrong: "✕", unmarked: "✎", done: "✓" };

/** @param {{status: Status, not_handed_in?: boolean, counts?: boolean}} standing */
export function statusName({ status, not_handed_in, counts = true }) {
  const waiting = not_handed_in ? _("not handed in, waiting for a mark") : _("waiting for a mark");
  return {
    new: _("not begun"),
    begun: _("begun"),
    wrong: _("not right yet"),
    unmarked: counts ? waiting : _("done"),
    done: _("done"),
  }[status];
}

/** @param {number} points */
export function pointsText(points) {
  return number(Math.round(points * 100) / 100);
}

/** @param {(Standing | undefined)[]} standings */
export function totalEarned(standings) {
  return standings.reduce((sum, each) => sum + (each?.earned ?? 0), 0);
}

/** @param {Heading[]} tasks @param {"points" | "minutes"} field */
function total(tasks, field) {
  return tasks.reduce((sum, task) => sum + task[field], 0);
}

/** What a student has of all that their sheet offers. @param {Summary[]} tasks */
export function totalScore(tasks) {
  const offered = tasks.filter(({ counts }) => counts);
  return score(totalEarned(offered), total(offered, "points"));
}

/** @param {number} earned @param {number} points */
export function score(earned, points) {
  return _("{earned} / {points} points", {
    earned: pointsText(earned),
    points: pointsText(points),
  });
}

/** @param {Heading[]} tasks */
export function cost(tasks) {
  const [points, minutes] = [total(tasks, "points"), total(tasks, "minutes")];
  return ngettext("{n} point · {minutes} min", "{n} points · {minutes} min", points, { minutes });
}
