/** The entry of the theory page. */

import { page } from "../shared/page.js";
import { Figure } from "./figure.js";
import { Stage } from "./shared-run.js";

const stage = new Stage();
for (const element of document.querySelectorAll("div")) {
  const { figure } = element.dataset;
  if (figure) new Figure(element, page.data.figures[figure], stage);
}
