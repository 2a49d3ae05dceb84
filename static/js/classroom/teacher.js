/** The entry of the teacher's page. It has three views: the class, a lab, and the results. */

import { render } from "lit-html";
import { mountPanels } from "../lab/panels.js";
import { Lab } from "../shared/lab.js";
import { byId, page } from "../shared/page.js";
import { joiningView, refreshJoining } from "./joining.js";
import { mountResults } from "./results.js";
import { goneBar } from "./sign-out.js";
import { openStudent } from "./student-dialog.js";
import { teacherBar, wallHead } from "./teacher-views.js";
import { Teaching } from "./teaching.js";
import { mountVote } from "./vote.js";
import { mountWall } from "./wall.js";

const VIEWS = { class: "class-view", "lab-view": "lab", results: "results-view" };

const lab = new Lab();
const teaching = new Teaching(lab, page.data.state.code);
const refreshResults = mountResults(teaching);
const codePanel = {
  shown: true,
  toggle() {
    codePanel.shown = !codePanel.shown;
    draw();
  },
};

const refreshAddress = () => refreshJoining(page.data.state.code).then(draw);

function draw() {
  const { state } = teaching;
  if (!state) return render(goneBar(), byId("class-bar"));
  render(teacherBar(teaching, state), byId("class-bar"));
  render(joiningView(state, refreshAddress), byId("joining"));
  render(wallHead(teaching, state, codePanel), byId("wall-head"));
  byId("joining").hidden = !codePanel.shown;
}

function showView() {
  const asked = location.hash.slice(1);
  // Other fragments, such as the skip link's, leave the view as it is.
  const shown = Object.hasOwn(VIEWS, asked) ? asked : asked ? document.body.dataset.view : "class";
  document.body.dataset.view = shown ?? "class";
  for (const [view, id] of Object.entries(VIEWS)) {
    const isShown = view === document.body.dataset.view;
    byId(id).hidden = !isShown;
    const link = document.querySelector(`nav [data-view="${view}"]`);
    if (isShown) link?.setAttribute("aria-current", "page");
    else link?.removeAttribute("aria-current");
  }
  byId("share-button").hidden = byId("lab").hidden;
  byId("menu-button").setAttribute("aria-expanded", "false");
  refreshResults();
}

teaching.addEventListener("change", draw);
teaching.addEventListener("joined", refreshAddress);
addEventListener("hashchange", refreshAddress);
addEventListener("online", refreshAddress);
teaching.learn(page.data.state);
// The head count changes with no message, as students fall idle.
setInterval(draw, 1000);
addEventListener("hashchange", showView);
showView();
mountWall(teaching, (student) => openStudent(teaching, student));
mountPanels(lab);
mountVote(teaching, lab, "teacher");
