/** A result as a link, a CSV file, or an image for a report. */

import { html, nothing } from "lit-html";
import { setTitle } from "../patterns/own-sets.js";
import { copyField } from "../shared/actions.js";
import { download, saveCsv } from "../shared/downloads.js";
import { _, ngettext } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { sharingView } from "../shared/sharing.js";
import { lookUp } from "../shared/socket.js";
import { openDialog } from "../shared/ui.js";

/** @import { Figure, Result } from "./state.js" */

const SHARPNESS = 3;
const MARGIN = 16;
const HEADING = 64;
const STYLES =
  "fill stroke stroke-width stroke-dasharray stroke-linejoin opacity font-family font-size font-weight".split(
    " ",
  );

/** @param {Result} result */
export function openShare({ request }) {
  const dialog = openDialog(_("Share this experiment"));
  const refresh = async () => {
    const { error, url, qr, ...reach } = await lookUp("/experiments/share", request);
    if (error) return dialog.show(html`<p class="notice problem">${error.message}</p>`);
    dialog.show(html`<p>${_("Whoever opens it gets the same trials and the same numbers.")}</p>
      ${sharingView(reach, refresh)} ${copyField(_("Link"), url)}
      ${qr ? html`<img class="qr" src=${qr} alt=${_("The link as a QR code")} />` : nothing}`);
  };
  refresh();
}

/** Every point that the figure plots. @param {Event} click @param {Figure} figure @param {Result} result */
export function downloadCsv(click, figure, result) {
  const rows = figure.rows ?? result.rows;
  const columns = figure.rows ? [...result.columns, "series"] : result.columns;
  const lines = rows.map((row) => columns.map((key) => row[key] ?? ""));
  saveCsv(click, `${fileName(figure)}.csv`, [columns, ...lines]);
}

/** @param {Figure} figure */
function fileName({ title }) {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
}

/** What made a figure, as two lines. @param {Figure} figure @param {Result} result */
function origin({ rows, trials }, { request: { setup }, done }) {
  const rules = new Set((rows ?? []).map((row) => row.rule).filter(Boolean));
  const titles = [...(rules.size ? rules : [setup.rule ?? "hebb"])].map(
    (rule) => page.data.rules[rule].title,
  );
  return [
    `${setTitle(setup)} · ${titles.join(", ")}`,
    `${ngettext("{n} trial", "{n} trials", trials ?? done)} · ${_("Seed")} ${setup.seed ?? 1}`,
  ];
}

/** A PNG on white, whatever the theme, that says what made it. @param {Element} plot @param {Figure} figure @param {Result} result */
export async function downloadImage(plot, figure, result) {
  const image = await lightPicture(plot);
  const canvas = document.createElement("canvas");
  canvas.width = SHARPNESS * (image.width + 2 * MARGIN);
  canvas.height = SHARPNESS * (image.height + HEADING + 2 * MARGIN);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { fontFamily } = getComputedStyle(plot);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  pen.fillStyle = "black";
  pen.font = `600 16px ${fontFamily}`;
  pen.fillText(figure.title, MARGIN, MARGIN + 14, image.width);
  pen.font = `12px ${fontFamily}`;
  for (const [at, line] of origin(figure, result).entries()) {
    pen.fillText(line, MARGIN, MARGIN + 34 + 16 * at, image.width);
  }
  pen.drawImage(image, MARGIN, MARGIN + HEADING);
  canvas.toBlob((blob) => blob && download(`${fileName(figure)}.png`, blob));
}

/** An image sees no style sheets, so a copy gets the light theme's styles written in. @param {Element} plot */
async function lightPicture(plot) {
  const copy = /** @type {HTMLElement} */ (plot.cloneNode(true));
  copy.style.cssText = "position: fixed; visibility: hidden; color: var(--text)";
  copy.dataset.theme = "light";
  document.body.append(copy);
  const drawing = /** @type {SVGSVGElement} */ (copy.querySelector("svg"));
  const parts = /** @type {SVGElement[]} */ ([...drawing.querySelectorAll("*")]);
  const styles = parts.map((part) => {
    const computed = getComputedStyle(part);
    return [...STYLES, "color"]
      .map((name) => `${name}: ${computed.getPropertyValue(name)}`)
      .join(";");
  });
  copy.remove();
  for (const [at, part] of parts.entries()) part.style.cssText = styles[at];
  drawing.removeAttribute("style");
  drawing.setAttribute("width", String(drawing.viewBox.baseVal.width));
  drawing.setAttribute("height", String(drawing.viewBox.baseVal.height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  return image;
}
