/** The strip under the class bar in which the worksheet's vote appears during a presentation. */

import { byId } from "../shared/page.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Attendance } from "./attendance.js" */

/**
 * @param {Attendance} member @param {Lab} lab @param {"teacher" | "student"} role
 */
export function voteSlot(member, lab, role) {
  const element = Object.assign(document.createElement("div"), { id: "vote", hidden: true });
  element.dataset.once = "";
  byId("class-bar").after(element);
  let mounted = false;
  member.addEventListener("change", async () => {
    element.hidden = !member.state?.presenter;
    if (element.hidden || mounted) return;
    mounted = true;
    const { mountVote } = await import("./vote.js");
    mountVote(element, { lab, role, code: member.code, member });
  });
}
