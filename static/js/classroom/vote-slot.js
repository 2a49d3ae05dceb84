/** The strip under the class bar in which the worksheet's vote appears during a presentation. */

import { byId } from "../page.js";

/** @import { Lab } from "../lab/lab.js" */
/** @import { Attendance } from "./attendance.js" */

/**
 * @param {Attendance} member @param {Lab} lab @param {"teacher" | "student"} role
 * @param {() => boolean} isShown
 */
export function voteSlot(member, lab, role, isShown) {
  const element = Object.assign(document.createElement("div"), { id: "vote", hidden: true });
  byId("class-bar").after(element);
  member.addEventListener("change", () => {
    element.hidden = !isShown();
  });
}
