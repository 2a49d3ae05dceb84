/** The dialog that says why a memory is not held, and offers a change that holds it. */

import { html, nothing } from "lit-html";
import { _, ngettext, percent } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { countOnes, picture } from "../shared/picture.js";
import { request } from "../shared/socket.js";
import { openDialog } from "../shared/ui.js";
import { votesView } from "./crosstalk.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Setup } from "../shared/run/types.js" */

/** @param {Lab} lab @param {string} name */
export async function showDiagnosis(lab, name) {
  const dialog = openDialog(_("Why “{name}” is not a fixed point", { name }));
  const { patterns } = lab;
  const votes = await votesView(lab, name);
  const { error, objecting, alike, remedy } = await request("diagnose", { name });
  lab.session.training = null;
  lab.changed();
  if (error || !patterns) return dialog.show(html`<p class="notice problem">${error?.message}</p>`);

  const bitsOf = (/** @type {string} */ each) => patterns.bits[patterns.names.indexOf(each)];
  /** @param {{name: string, overlap: number}} other */
  const lookAlike = (other) => html`<figure>
    ${picture(bitsOf(other.name), patterns)}
    <figcaption>
      ${_("“{name}”: {share} of cells agree", { name: other.name, share: percent((1 + other.overlap) / 2) })}
    </figcaption>
  </figure>`;
  const crossed = ngettext(
    "Start the network on this very pattern, and the crossed cell wants to flip. So no run can end on it.",
    "Start the network on this very pattern, and the {n} crossed cells want to flip. So no run can end on it.",
    countOnes(objecting),
  );
  const cause =
    remedy && !remedy.setup.rule
      ? _("The threshold outweighs what the other neurons say.")
      : _(
          "Memories that resemble it outvote it in those cells. Unrelated patterns would agree in about 50% of cells.",
        );
  dialog.show(html`<div class="aside-picture">
      ${picture(bitsOf(name), patterns, { marks: objecting, label: name })}
      <div class="stack"><p>${crossed}</p><p>${cause}</p></div>
    </div>
    ${votes === nothing ? html`<div class="triptych">${alike.map(lookAlike)}</div>` : votes}
    ${remedy ? remedyView(lab, remedy, dialog.close) : html`<p class="notice">${_("None of the rules that were tried holds it: the patterns are too similar.")}</p>`}`);
}

/** @param {Lab} lab @param {{setup: Partial<Setup>, holds: number}} remedy @param {() => void} close */
function remedyView(lab, { setup, holds }, close) {
  const rule = setup.rule && labData.rules[setup.rule].title;
  const counts = { holds, total: lab.stored.length };
  const apply = () => {
    close();
    lab.change(setup);
  };
  const promise = rule
    ? _("Checked: the rule “{rule}” holds it, and {holds} of the {total} in all.", {
        rule,
        ...counts,
      })
    : _("Checked: with a threshold of 0 it holds, and {holds} of the {total} in all.", counts);
  const label = rule ? _("Use the rule “{rule}”", { rule }) : _("Set the threshold to 0");
  return html`<p class="notice success">${promise}</p>
    ${lab.hidden.has("network") ? nothing : html`<p><button class="primary" @click=${apply}>${label}</button></p>`}`;
}
