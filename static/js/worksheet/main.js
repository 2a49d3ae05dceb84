/** The entry of the student's worksheet. */

import { render } from "lit-html";
import { mountPanels } from "../lab/panels.js";
import { Lab } from "../shared/lab.js";
import { byId, page } from "../shared/page.js";
import { answerView } from "./answer.js";
import { measuringView } from "./measuring.js";
import { Sheet } from "./sheet.js";
import { taskView } from "./task.js";

const { code } = page.data;

/** @type {Lab} */
const lab = new Lab({
  showsTasks: true,
  firstPlaces: async () => {
    await sheet.opened;
    return sheet.task ? [{ recipe: { setup: sheet.task.setup } }] : [];
  },
});
const sheet = new Sheet(lab, code);
mountPanels(lab);

function draw() {
  render(taskView(sheet), byId("task"));
  render(answerView(sheet), byId("answer"));
  render(measuringView(sheet), byId("measuring"));
  // While the teacher presents, the page is the plain lab.
  const { task } = sheet;
  const atWork = lab.store === lab.own;
  byId("sheet").hidden = !atWork;
  byId("answer").hidden = !task;
  byId("measuring").hidden = !(atWork && task?.given.measure);
  byId("lab").classList.toggle("with-sheet", atWork);
  byId("lab").classList.toggle("with-measuring", !byId("measuring").hidden);
  byId("lab").classList.toggle("by-hand", atWork && Boolean(task?.given.table));
  byId("lab").classList.toggle("concealed", atWork && Boolean(task?.concealed));
}

// The task's panels show the run's setup and its verdict, but none of its flips.
/** @type {unknown[]} */
let drawnFor = [];
lab.addEventListener("change", () => {
  const present = [lab.own.snapshot, lab.own.verdict, lab.patterns, lab.readOnly, lab.store];
  if (present.some((value, index) => value !== drawnFor[index])) draw();
  drawnFor = present;
});
lab.own.addEventListener("settled", draw);
sheet.addEventListener("change", draw);
draw();

if (code) {
  const { LabMember } = await import("../classroom/lab-member.js");
  const member = new LabMember(lab, code);
  let ended = false;
  member.addEventListener("change", () => {
    if (ended !== Boolean(member.state?.ended)) sheet.refresh();
    ended = Boolean(member.state?.ended);
  });
}
