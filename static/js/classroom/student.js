/** The entry of a student's lab in a class. */

import { mountPanels } from "../lab/panels.js";
import { Lab, labData } from "../shared/lab.js";
import { page } from "../shared/page.js";
import { LabMember } from "./lab-member.js";

const { state, place } = page.data;
const lab = new Lab({ firstPlaces: () => (place ? [{ recipe: place }] : []) });
const member = new LabMember(lab, state.code, { takesExercises: true });

function showChosenControls() {
  const { hidden, presenter, ended, exercise } = member.state ?? state;
  // A follower sees all that the teacher does, and an exercise's controls go with the exercise.
  const isFree = presenter || ended || (exercise && !member.isOnExercise);
  lab.hidden = new Set([...(isFree ? [] : hidden), ...(presenter ? [] : (labData.hidden ?? []))]);
  lab.changed();
}

member.addEventListener("change", showChosenControls);
showChosenControls();
mountPanels(lab);
