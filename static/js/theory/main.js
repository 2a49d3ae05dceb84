/** The entry of the theory page. */

import { page } from "../shared/page.js";
import { Figure } from "./figure.js";
import { SharedRun } from "./shared-run.js";

const sharedRun = new SharedRun();
for (const element of document.querySelectorAll("div")) {
  const { figure } = element.dataset;
  if (figure) new Figure(element, page.data.figures[figure], sharedRun);
}
