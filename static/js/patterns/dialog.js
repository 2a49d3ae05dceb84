/** A dialog that shows the lab, and so must follow it. */

import { openDialog } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

/**
 * It closes if a teacher locks the lab or hides `control`.
 * @param {Lab} lab @param {string} control @param {string} title
 * @param {{onChange?: () => void, onClose?: () => void}} [listeners]
 */
export function openLabDialog(lab, control, title, { onChange, onClose } = {}) {
  const follow = () => {
    if (lab.readOnly || lab.hidden.has(control)) dialog.close();
    else onChange?.();
  };
  const below = [...document.querySelectorAll("dialog.patterns-dialog[open]")].at(-1);
  below?.classList.add("covered");
  const dialog = openDialog(title, {
    wide: true,
    onClose: () => {
      below?.classList.remove("covered");
      lab.removeEventListener("change", follow);
      onClose?.();
    },
  });
  dialog.element.classList.add("patterns-dialog");
  lab.addEventListener("change", follow);
  if (lab.own.playing) lab.session.pause();
  return dialog;
}
