/** A dialog that shows the lab, and so must follow it. */

import { openDialog } from "../ui.js";

/** @import { Lab } from "../lab/lab.js" */

// These sheets load with the first dialog, to keep the lab's first screen small.
for (const name of ["import", "inside"]) {
  const href = new URL(`../../css/library-${name}.css`, import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}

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
  const dialog = openDialog(title, {
    wide: true,
    onClose: () => {
      lab.removeEventListener("change", follow);
      onClose?.();
    },
  });
  dialog.element.classList.add("library");
  lab.addEventListener("change", follow);
  if (lab.own.playing) lab.session.pause();
  return dialog;
}

/** A form's fields, with the page kept from reloading. @param {Event} event */
export function submitted(event) {
  event.preventDefault();
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.target));
  return /** @type {Record<string, string>} */ (Object.fromEntries(fields));
}
