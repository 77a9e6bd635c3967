// The whole call stack of one thread along the time axis, outermost frame on top.
/** @import { Tile } from "../data/tile.js" */
/** @import { Viewport } from "./viewport.js" */
import { clamp } from "../core/dom.js";
import { IDLE } from "../data/tile.js";
import { callDepth, functionLegend } from "./coloring.js";
import { GUTTER, Lanes } from "./lanes.js";
import { Picture } from "./picture.js";

const MAX_LEVELS = 512;
const TALLEST_LEVEL = 24;
const USUAL_SHARE = 0.97; // A few deep stacks run off the bottom rather than flatten all others.

/**
 * @param {Tile} tile
 * @param {Uint32Array} cells
 * @param {number} levels
 */
function stackPicture(tile, cells, levels) {
    const keys = new Uint32Array(levels * tile.width);
    cells.forEach((leaf, column) => {
        for (let node = leaf; tile.depths[node] > 1; node = tile.parents[node]) {
            const level = tile.depths[node] - 2;
            if (level < levels) keys[level * tile.width + column] = tile.functionNumbers[node] + 1;
        }
    });
    return new Picture(tile, keys, functionLegend(tile));
}

export class DepthView extends Lanes {
    /** @type {{tile: Tile, row: number, picture: Picture, usualLevels: number}?} */
    #shown = null;

    /** @param {Viewport} viewport */
    constructor(viewport) {
        const attributes = {
            class: "depth-view",
            role: "img",
            "aria-label": "Call stack over time",
        };
        super(viewport, attributes, () => this.#paint());
    }

    get #levelHeight() {
        return Math.min(TALLEST_LEVEL, this.height / (this.#shown?.usualLevels ?? 1));
    }

    /**
     * @param {Tile?} tile
     * @param {number} row
     */
    show(tile, row) {
        if (!tile) return void (this.#shown = null);
        if (tile === this.#shown?.tile && row === this.#shown.row) return;
        const cells = tile.cells.subarray(row * tile.width, (row + 1) * tile.width);
        const levels = cells
            .filter((node) => node !== IDLE)
            .map((node) => clamp(tile.depths[node] - 1, 1, MAX_LEVELS))
            .sort();
        const picture = stackPicture(tile, cells, levels.at(-1) ?? 1);
        const usualLevels = levels[Math.floor(levels.length * USUAL_SHARE)] ?? 1;
        this.#shown = { tile, row, picture, usualLevels };
    }

    /** @param {{x: number, y: number}} point */
    functionAt({ x, y }) {
        if (!this.#shown || x < GUTTER) return null;
        const { tile, picture } = this.#shown;
        const column = tile.columnOf(this.timeAt(x));
        const key = picture.keys[Math.floor(y / this.#levelHeight) * tile.width + column];
        return key && column >= 0 && column < tile.width ? picture.legend[key] : null;
    }

    #paint() {
        if (!this.#shown) return;
        const { picture } = this.#shown;
        const height = this.#levelHeight;
        this.inPlot(0, () => {
            picture.draw(this, this.xOf, 0, height);
            picture.label(this, this.xOf, 0, height, GUTTER);
            if (height >= 6) this.separateRows(0, height, 1);
            this.paintCursor(height * picture.rows);
        });
        const stride = Math.ceil(14 / height);
        for (let depth = stride; depth <= picture.rows; depth += stride)
            this.gutterLabel(
                String(depth),
                (depth - 0.5) * height,
                depth === callDepth() ? "text" : "muted",
            );
    }
}
