/** “Where will this end?”: the class votes on the presenter's run, which is then played. */

import { html, nothing, render } from "lit-html";
import { _, ngettext } from "../i18n.js";
import { picture } from "../picture.js";
import { request, socket } from "../socket.js";
import { toast } from "../ui.js";

/** @import { Lab } from "../lab/lab.js" */
/** @import { Verdict } from "../run/types.js" */
/** @typedef {{id: number, choices: string[], closed: boolean, tally: Record<string, number> | null}} Poll */

const MEMORY = "memory ";

/**
 * The page also loads css/worksheet-vote.css.
 * @param {HTMLElement} element
 * @param {{role: string, code: string, lab: Lab, member: EventTarget & {state: {presenter: unknown} | null}}} page
 */
export function mountVote(element, { role, code, lab, member }) {
  const isTeacher = role === "teacher";
  /** @type {Poll | null} */
  let poll = null;
  /** @type {string | null} */
  let own = null;
  /** @type {string | null} The choice that came true. Later runs do not change it. */
  let outcome = null;

  /** @param {string} event @param {object} [message] */
  const send = async (event, message) => {
    const { ok, error } = await request(event, { code, ...message });
    if (error) toast(error.message);
    return ok;
  };
  /** @param {{poll?: Poll | null, own?: string | null} & Record<string, unknown>} news */
  const hear = (news) => {
    const isNew = news.poll?.id !== poll?.id;
    if (isNew) own = outcome = null;
    poll = news.poll ?? null;
    own = news.own ?? own;
    draw();
    // A new question comes into sight, and one Tab reaches its first choice.
    if (isNew) element.querySelector("section")?.focus();
  };
  /** @param {string} choice */
  const cast = async (choice) => {
    if (await send("vote_cast", { poll: poll?.id, choice })) own = choice;
    draw();
  };
  const closeAndRun = async () => (await send("vote_close")) && lab.session.play();

  /** @param {Poll} shown @param {string} choice */
  const choiceView = ({ closed, tally }, choice) => {
    const { patterns } = lab;
    const bits = patterns?.bits[patterns.names.indexOf(choice.slice(MEMORY.length))];
    // The teacher's screen is on the projector, so it too keeps the split until the end.
    const votes = closed && tally?.[choice];
    const count = [
      choice === outcome ? html`<b>✓ </b>` : nothing,
      votes ? html`<b class="figures">${ngettext("{n} vote", "{n} votes", votes)}</b>` : nothing,
    ];
    const label = nameOf(choice);
    const isPictured = patterns && bits && choice.startsWith(MEMORY);
    const content = [isPictured ? picture(bits, patterns, { label }) : label, count];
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
    if (!shown) {
      const ask = html`<div class="vote"><button @click=${() => send("vote_ask")}>${_("Ask: where will this end?")}</button></div>`;
      return render(isTeacher ? ask : nothing, element);
    }
    const action = shown.closed
      ? html`<button @click=${() => send("vote_clear")}>${_("Put the vote away")}</button>`
      : html`<button class="primary" @click=${closeAndRun}>${_("Close the vote and run")}</button>`;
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
    const answer = presenter ? await request("vote_get", { code }) : {};
    hear(answer);
  };
  socket.on("vote_poll", hear);
  member.addEventListener("joined", sync);
  member.addEventListener("change", () => presenter === member.state?.presenter || sync());
  let { patterns } = lab;
  // A verdict is shown a moment after its message, when the last flip has been drawn.
  const watch = () => {
    const { verdict } = lab.store;
    const ended = poll?.closed && !outcome && verdict && (isTeacher || lab.store !== lab.own);
    if (ended && poll) outcome = outcomeOf(verdict, poll.choices);
    if (ended || patterns !== lab.patterns) draw();
    patterns = lab.patterns;
  };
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

/** @param {Verdict} verdict @param {string[]} choices */
function outcomeOf({ kind, pattern }, choices) {
  const choice = kind === "recalled" || kind === "other" ? MEMORY + pattern : kind;
  return choices.includes(choice) ? choice : "else";
}
