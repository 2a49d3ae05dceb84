/** The entry of a student's lab in a class. */

import { Lab } from "../lab/lab.js";
import { mountPanels } from "../lab/panels.js";
import { page } from "../page.js";
import { joinClass } from "./member.js";

const { state, place } = page.data;
const lab = new Lab({ firstPlaces: () => (place ? [{ recipe: place }] : []) });
const member = joinClass(lab, state.code, { steered: true });

function showChosenControls() {
  const { hidden, presenter, ended } = member.state ?? state;
  // A follower sees all that the teacher does.
  lab.hidden = new Set(presenter || ended || member.gone ? [] : hidden);
  lab.changed();
}

member.addEventListener("change", showChosenControls);
showChosenControls();
mountPanels(lab);
