/** A set's earlier versions, to look at and to bring back. */

import { html, nothing } from "lit-html";
import { oneAtATime } from "../shared/actions.js";
import { sliderField } from "../shared/fields.js";
import { _, dateText, ngettext } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { patternSet } from "../shared/run/patterns.js";
import { iconButton, latestOnly } from "../shared/ui.js";
import { openLabDialog } from "./dialog.js";
import { AFRESH, applyChange } from "./edits.js";
import { rules, setHistory, setupFor } from "./own-sets.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { OwnSet } from "./own-sets.js" */

const MOST_PICTURES = 32;

/** @param {Lab} lab @param {OwnSet} set */
export async function openHistory(lab, set) {
  const dialog = openLabDialog(lab, "memories", _("History of “{title}”", { title: set.title }));
  const answer = await setHistory(set);
  if (answer.error) return dialog.show(html`<p class="notice problem">${answer.error.message}</p>`);
  /** @type {OwnSet[]} */
  const versions = answer.versions;
  const newest = versions.length - 1;
  let chosen = Math.max(newest - 1, 0);
  /** @type {{version: OwnSet, patterns: PatternSet | null} | undefined} */
  let pictured;

  const fetchPictures = latestOnly(async (/** @type {OwnSet} */ version) => {
    pictured = { version, patterns: await patternSet(version.patterns) };
    draw();
  });
  /** @param {number} index */
  const choose = (index) => {
    chosen = index;
    draw();
    fetchPictures(versions[index]);
  };
  const bringBack = oneAtATime(async () => {
    if (chosen === newest) return;
    const version = versions[chosen];
    const setup = { ...setupFor(version, lab.hidden), ...AFRESH };
    const proposal = { ok: true, setup, title: version.title };
    if (await applyChange(lab, "alter", () => proposal)) dialog.close();
  });

  function draw() {
    const { version, saved } = versions[chosen];
    const slider = sliderField({
      label: _("Version"),
      reading: [
        _("{version} of {newest}", { version, newest: versions[newest].version }),
        ...(saved ? [dateText(saved)] : []),
      ].join(" · "),
      value: chosen,
      max: newest,
      set: choose,
    });
    dialog.show(html`<div class="versions">
        ${slider}
        ${iconButton("back", _("Earlier version"), () => choose(chosen - 1), chosen === 0)}
        ${iconButton("forward", _("Later version"), () => choose(chosen + 1), chosen === newest)}
      </div>
      <div class="row">
        <button class="primary" data-once aria-disabled=${chosen === newest} @click=${bringBack}>
          ${_("Bring this version back")}
        </button>
        <span class="small muted">${_("The later versions stay in the history.")}</span>
      </div>
      ${pictured?.patterns ? versionView(pictured.version, pictured.patterns) : nothing}`);
  }
  choose(chosen);
}

/** @param {OwnSet} version @param {PatternSet} patterns */
function versionView({ title, off, rule }, patterns) {
  const { names, bits } = patterns;
  const pictures = names.slice(0, MOST_PICTURES).map(
    (name, at) => html`<figure class=${off.includes(at) ? "off" : ""}>
      ${picture(bits[at], patterns)}
      <figcaption class="small">${name}${off.includes(at) ? ` · ${_("not stored")}` : ""}</figcaption>
    </figure>`,
  );
  const more = names.length - pictures.length;
  return html`<p class="small" role="status">
      <strong>${title}</strong> · ${ngettext("{n} pattern", "{n} patterns", names.length)}
      ${rule ? ` · ${rules[rule].title}` : nothing}
    </p>
    <div class="found whole">
      ${pictures}
      ${more ? html`<span class="small muted">${_("and {more} more", { more })}</span>` : nothing}
    </div>`;
}
