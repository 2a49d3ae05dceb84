/** The theme's colours for canvases, which cannot read CSS variables. */

/** @type {Map<string, string>} */
const known = new Map();
addEventListener("themechange", () => known.clear());

/** @param {string} name such as "accent", for --accent */
export function colour(name) {
  let value = known.get(name);
  if (!value) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `var(--${name})`;
    value = getComputedStyle(probe).color;
    probe.remove();
    known.set(name, value);
  }
  return value;
}
