/** Short paths for those who use the keyboard, and a place that is never lost. */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * For a role="toolbar" in which Tab stops at one button only: arrows reach the others.
 * @param {KeyboardEvent} event
 */
export function moveInToolbar(event) {
  if (!(event.key in STEPS) || event.altKey) return;
  const toolbar = /** @type {Element} */ (event.currentTarget);
  const buttons = [...toolbar.querySelectorAll("button")].filter((each) =>
    each.matches(":enabled"),
  );
  if (!buttons.length) return;
  const here = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  buttons.at((here + STEPS[event.key]) % buttons.length)?.focus();
  event.preventDefault();
}

/**
 * A control that is disabled or removed drops the focus. The function returned gives it back.
 * @param {HTMLElement} area @param {() => HTMLElement | null} otherwise if the control has gone
 */
export function keepFocus(area, otherwise) {
  /** @type {HTMLElement | null} */
  let last = null;
  area.addEventListener("focusin", ({ target }) => {
    last = target instanceof HTMLElement && target.matches(":focus-visible") ? target : null;
  });
  const isLost = () =>
    document.activeElement === document.body || !document.activeElement?.getClientRects().length;
  return () => {
    if (last && isLost()) last.focus();
    if (last && isLost()) otherwise()?.focus();
  };
}
