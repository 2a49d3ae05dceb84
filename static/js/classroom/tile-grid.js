/** A student's grid, small. It is SVG, since hundreds of canvases would each be a layer. */

import { render } from "lit-html";
import { picture } from "../shared/picture.js";
import { unpack } from "../shared/run/patterns.js";

/** @typedef {{rows: number, cols: number, cells: string}} Packed eight cells a byte, in base 64 */

/** @param {Packed} tile */
export function tilePicture(tile) {
  return picture(unpack(tile.cells), tile);
}

/** A live one, which is drawn again only when its cells have changed. */
export class TileGrid {
  element = Object.assign(document.createElement("span"), { className: "tile-grid" });
  #drawn = "";

  /** @param {Packed} tile */
  draw(tile) {
    if (tile.cells === this.#drawn) return;
    this.#drawn = tile.cells;
    render(tilePicture(tile), this.element);
  }
}
