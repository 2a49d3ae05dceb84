/** “Where will this end?”: the class votes on the presenter's run, which is then played. */

import { html, nothing, render } from "lit-html";
import { _, ngettext } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { byId } from "../shared/page.js";
import { picture } from "../shared/picture.js";
import { patternSet } from "../shared/run/patterns.js";
import { runName } from "../shared/run/recipe.js";
import { request, socket } from "../shared/socket.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Setup } from "../shared/run/types.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Attendance } from "./attendance.js" */
/** @typedef {{id: number, choices: string[], setup: Partial<Setup> | null, outcome: string | null, closed: boolean, tally: Record<string, number> | null}} Poll */

const MEMORY = "memory ";

/**
 * The page also has an element #vote, and loads css/classroom-vote.css.
 * @param {Attendance & {isPresenting?: boolean}} member
 * @param {Lab} lab @param {"teacher" | "student"} role
 */
export function mountVote(member, lab, role) {
  const element = byId("vote");
  const isTeacher = role === "teacher";
  /** @type {Poll | null} */
  let poll = null;
  /** @type {string | null} */
  let own = null;
  /** @type {string | null} The right choice, once it has been seen to come true. */
  let outcome = null;
  /** @type {PatternSet | null} The set that was asked about. */
  let patterns = null;

  const showsAsked = () =>
    runName({ setup: poll?.setup ?? {} }) === runName({ setup: lab.store.snapshot?.setup ?? {} });
  const playAsked = () =>
    showsAsked() ? lab.session.play() : lab.replay({ setup: poll?.setup ?? {} });
  /** @param {{poll?: Poll | null, own?: string | null} & Record<string, unknown>} news */
  const hear = (news) => {
    const isNew = news.poll?.id !== poll?.id;
    // The teacher may close it from another device than the one that presents.
    if (!isNew && news.poll?.closed && !poll?.closed && member.isPresenting) playAsked();
    if (isNew) own = outcome = null;
    poll = news.poll ?? null;
    own = news.own ?? own;
    watch();
    draw();
    if (!isNew || !poll) return;
    patternSet(poll.setup?.patterns ?? labData.defaults.patterns).then((found) => {
      patterns = found;
      draw();
    });
    // A new question comes into sight, and one Tab reaches its first choice.
    if (!isTeacher) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    element.querySelector("section")?.focus();
  };
  /** @param {string} choice */
  const cast = async (choice) => {
    if ((await member.ask("vote_cast", { poll: poll?.id, choice })).ok) own = choice;
    draw();
  };

  /** @param {Poll} shown @param {string} choice */
  const choiceView = ({ closed, tally }, choice) => {
    const bits = patterns?.bits[patterns.names.indexOf(choice.slice(MEMORY.length))];
    // The teacher's screen is on the projector, so it too keeps the split until the end.
    const votes = closed && tally?.[choice];
    const count = [
      choice === outcome ? html`<b>✓ </b>` : nothing,
      votes ? html`<b class="figures">${ngettext("{n} vote", "{n} votes", votes)}</b>` : nothing,
    ];
    const label = nameOf(choice);
    const pictured =
      patterns && bits && choice.startsWith(MEMORY) && picture(bits, patterns, { label });
    const content = [pictured || label, count];
    return isTeacher || closed
      ? html`<span class="option ${choice === outcome ? "true" : ""} ${choice === own ? "own" : ""}">${content}</span>`
      : html`<button class="option" aria-pressed=${choice === own} @click=${() => cast(choice)}>${content}</button>`;
  };

  /** @param {Poll} shown */
  const status = ({ closed, tally }) => {
    const votes = Object.values(tally ?? {}).reduce((sum, count) => sum + count, 0);
    if (isTeacher) return ngettext("{n} vote", "{n} votes", votes);
    if (outcome && own) return own === outcome ? _("You were right.") : _("Not this time.");
    if (closed) return _("The vote is closed.");
    return own ? _("Your vote is in. You can still change it.") : _("Choose one.");
  };

  function draw() {
    const shown = poll;
    element.hidden = !member.state?.presenter;
    element.classList.toggle("asking", Boolean(shown));
    if (!shown) {
      const ask = html`<div class="vote"><button @click=${() => member.ask("vote_ask")}>${_("Ask: where will this end?")}</button></div>`;
      return render(member.isPresenting ? ask : nothing, element);
    }
    const action = shown.closed
      ? html`<button @click=${() => member.ask("vote_clear")}>${_("Put the vote away")}</button>`
      : html`<button class="primary" @click=${() => member.ask("vote_close")}>${_("Close the vote and run")}</button>`;
    render(
      html`<section class="vote" tabindex="-1" aria-label=${_("Where will this end?")}>
        <div><strong>${_("Where will this end?")}</strong><p class="small muted" role="status">${status(shown)}</p></div>
        <div class="options">${shown.choices.map((choice) => choiceView(shown, choice))}</div>
        ${isTeacher ? action : nothing}
      </section>`,
      element,
    );
  }

  let presenter = member.state?.presenter;
  const sync = async () => {
    presenter = member.state?.presenter;
    hear(presenter ? await request("vote_get", { code: member.code }) : {});
  };
  socket.on("vote_poll", hear);
  member.addEventListener("joined", sync);
  member.addEventListener("change", () =>
    presenter === member.state?.presenter ? draw() : sync(),
  );
  // While the run that was asked about is still playing, the answer would spoil it.
  function watch() {
    const { snapshot, verdict } = lab.store;
    if (!poll?.outcome || outcome || !snapshot || !(isTeacher || lab.store !== lab.own)) return;
    if (!verdict && showsAsked()) return;
    outcome = poll.outcome;
    draw();
  }
  lab.addEventListener("change", () => {
    lab.store.addEventListener("settled", watch);
    watch();
  });
  sync();
}

/** @param {string} choice */
function nameOf(choice) {
  const others = { inverse: _("An inverse"), cycle: _("A two-cycle"), else: _("Somewhere else") };
  return new Map(Object.entries(others)).get(choice) ?? choice.slice(MEMORY.length);
}
