/** The dialog that sends the teacher's setup to everyone. */

import { html } from "lit-html";
import { controlChoices } from "../lab/share.js";
import { setTitle } from "../patterns/own-sets.js";
import { _ } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { picture } from "../shared/picture.js";
import { damageOf } from "../shared/run/recipe.js";
import { openDialog, toast } from "../shared/ui.js";

/** @import { State } from "./attendance.js" */
/** @import { Teaching } from "./teaching.js" */

/** @param {Teaching} teaching @param {State} state */
export async function openSend(teaching, state) {
  const { lab } = teaching;
  const dialog = openDialog(_("Send to everyone"));
  await lab.session.ready;
  const { setup, own } = lab;
  const { snapshot } = own;
  if (!snapshot) return;
  const hidden = new Set(state.hidden);
  const hasNoise = setup.pmax1 + setup.pmax2 < 2;
  let ownNoise = hasNoise && damageOf(own.recipe) === "noise";

  /** @param {string} event @param {object} message @param {string} done */
  const finish = async (event, message, done) => {
    if (!(await teaching.ask(event, { ...message, hidden: [...hidden] })).ok) return;
    dialog.close();
    toast(done);
  };
  const send = () =>
    finish("class_send", { own_noise: ownNoise }, _("Sent. Those who come later get it too."));
  const onlyControls = () => finish("class_set", {}, _("Their controls have changed."));
  /** @param {boolean} value @param {string} label */
  const choice = (value, label) => html`<label class="check">
    <input type="radio" name="noise" .checked=${ownNoise === value} ?disabled=${value && !hasNoise}
      @change=${() => {
        ownNoise = value;
      }} />${label}
  </label>`;
  dialog.show(html`<div class="sent-setup">
      ${picture(snapshot.cue, snapshot, { label: _("The start of your run") })}
      <fieldset class="stack tight">
        <p>
          <strong>${setTitle(setup)}</strong>
          <span class="muted"> · ${labData.rules[setup.rule].title}</span><br />
          <a class="small" href="#lab-view" @click=${dialog.close}>${_("Change it in your lab")}</a>
        </p>
        ${choice(true, _("Each student gets their own noise"))}
        ${choice(false, _("Everyone gets exactly this start"))}
      </fieldset>
    </div>
    <fieldset class="control-choices">
      <legend class="muted small">${_("Controls that they see")}</legend>
      ${controlChoices(hidden, () => {})}
    </fieldset>
    <p class="muted small">${_("Their own work stays one click away.")}</p>
    <div class="spread">
      <button @click=${onlyControls}>${_("Change only the controls")}</button>
      <button class="primary" @click=${send}>${_("Send")}</button>
    </div>`);
}
