/** The dialog that turns the run into a link and a QR code. */

import { html, nothing } from "lit-html";
import { copyField } from "../shared/actions.js";
import { downloadRow, excelChoice } from "../shared/downloads.js";
import { _ } from "../shared/i18n.js";
import { sharingView } from "../shared/sharing.js";
import { lookUp } from "../shared/socket.js";
import { fieldOf, latestOnly, openDialog } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

/**
 * A box for each control that can be hidden. It keeps `hidden` up to date.
 * @param {Set<string>} hidden @param {() => unknown} onChange
 */
export function controlChoices(hidden, onChange) {
  const controls = {
    memories: _("Memories"),
    noise: _("Noise"),
    drawing: _("Drawing"),
    network: _("Network"),
    steps: _("Stepping"),
    charts: _("Energy and overlap"),
    inspector: _("Neuron inspector"),
    exercise: _("hrec and trials"),
  };
  return Object.entries(controls).map(([name, label]) => {
    const toggle = (/** @type {Event} */ event) => {
      if (fieldOf(event).checked) hidden.delete(name);
      else hidden.add(name);
      onChange();
    };
    return html`<label class="check">
      <input type="checkbox" .checked=${!hidden.has(name)} @change=${toggle} />${label}
    </label>`;
  });
}

/** @param {Lab} lab */
export function openShare(lab) {
  const dialog = openDialog(_("Share this run"));
  const { setup, edits } = lab.store.recipe;
  const hide = new Set(lab.hidden);
  const formats = { gif: _("Animated GIF"), csv: _("CSV of flips") };
  const refresh = latestOnly(async () => {
    const { error, url, qr, skipped_flips, ...reach } = await lookUp("/share", {
      setup,
      edits,
      hide: [...hide],
    });
    if (error) return dialog.show(html`<p class="notice problem">${error.message}</p>`);
    const code = qr
      ? html`<img class="qr" src=${qr} alt=${_("The link as a QR code")} />`
      : html`<p class="muted">${_("This link is too long for a QR code.")}</p>`;
    const lateLink = _(
      "This long run was changed on the way, so the link begins after flip {flip}.",
      { flip: skipped_flips },
    );
    const lateFiles = _("The files of this long run begin after flip {flip}.", {
      flip: setup.checkpoint?.flips ?? 0,
    });
    dialog.show(html`<p>${_("Whoever opens it gets a network of their own, with the same cells and the same flips.")}</p>
      ${skipped_flips ? html`<p class="notice">${lateLink}</p>` : nothing}
      ${sharingView(reach, refresh)} ${copyField(_("Link"), url)}
      <div class="aside-picture ${qr ? "with-qr" : ""}">
        ${code}
        <fieldset>
          <legend class="muted small">${_("Controls that they see")}</legend>
          ${controlChoices(hide, refresh)}
        </fieldset>
      </div>
      ${downloadRow(_("Download the run"), "run", formats, () => lab.store.recipe)}
      ${setup.checkpoint ? html`<p class="small muted">${lateFiles}</p>` : nothing}
      ${excelChoice()}`);
  });
  refresh();
}
