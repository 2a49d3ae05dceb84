/** A small grid: a pixel for each cell, which the style sheet enlarges. */

import { colour } from "../palette.js";

/** @typedef {{rows: number, cols: number, cells: string, playing?: boolean}} Packed */

/** While a run plays, the cells that have just flipped stand out. */
export class TileGrid {
  canvas = document.createElement("canvas");
  // This keeps hundreds of tiny canvases off the graphics card, where each would be a layer.
  #pen = /** @type {CanvasRenderingContext2D} */ (
    this.canvas.getContext("2d", { willReadFrequently: true })
  );
  /** @type {Packed | null} */
  #drawn = null;
  #ink = "";

  constructor() {
    Object.assign(this.canvas, { width: 10, height: 12, className: "tile-grid" });
  }

  /** @param {Packed} tile */
  draw(tile) {
    if (tile === this.#drawn && this.#ink === colour("ink")) return;
    const { rows, cols } = tile;
    const sameShape = this.canvas.width === cols && this.canvas.height === rows;
    if (!sameShape) Object.assign(this.canvas, { width: cols, height: rows });
    const bytes = atob(tile.cells);
    const moving = tile.playing && sameShape && this.#drawn?.playing;
    const before = moving && this.#drawn ? atob(this.#drawn.cells) : bytes;
    const colours = [pixel("paper"), pixel("ink"), pixel("accent")];
    const image = new ImageData(cols, rows);
    const pixels = new Uint32Array(image.data.buffer);
    for (let cell = 0; cell < pixels.length; cell++) {
      const value = bit(bytes, cell);
      pixels[cell] = colours[value === bit(before, cell) ? value : 2];
    }
    this.#pen.putImageData(image, 0, 0);
    this.#drawn = tile;
    this.#ink = colour("ink");
  }
}

/** @param {string} bytes @param {number} cell */
function bit(bytes, cell) {
  return (bytes.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1;
}

/** A colour of the theme, as one word of an ImageData. @param {string} name */
function pixel(name) {
  const [red, green, blue] = (colour(name).match(/\d+/g) ?? []).map(Number);
  return new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer)[0];
}
