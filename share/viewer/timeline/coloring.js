// Decides what each call path of a tile is shown as: one of its functions, or its activity.
/** @import { Tile, TileFunction } from "../data/tile.js" */
import { activityColor, functionColor } from "../core/colors.js";
import { state } from "../core/state.js";
import { IDLE, WORK } from "../data/tile.js";
import { Picture } from "./picture.js";

/** @typedef {(TileFunction & {color?: string})[]} Legend Entry 0 is idleness. */

const IDLENESS = { name: "idle" };

/** How many frames deep the timeline looks, or 0 for down to the first frame in a library. */
export function callDepth() {
    return Math.max(0, Math.floor(Number(state.get("depth"))) || 0);
}

export function isByActivity() {
    return state.get("color") === "activity";
}

/**
 * For each node, the one on its path that stands for it. Above the first frame is the path's entry.
 * @param {Tile} tile
 * @param {number} depth
 */
function standIns(tile, depth) {
    const shown = new Uint32Array(tile.parents.length);
    for (let node = 1; node < shown.length; node++) {
        const tooDeep = depth ? tile.depths[node] > depth + 1 : tile.insideLibrary[node];
        shown[node] = tooDeep ? shown[tile.parents[node]] : node;
    }
    return shown;
}

/**
 * For each cell, whether its call path lacks a function.
 * @param {Tile} tile
 * @param {string} name
 */
function cellsOutside(tile, name) {
    const outside = new Uint8Array(tile.parents.length).fill(1);
    for (let node = 1; node < outside.length; node++)
        outside[node] = tile.functionOf(node).name === name ? 0 : outside[tile.parents[node]];
    const cells = new Uint8Array(tile.cells.length);
    for (let i = 0; i < cells.length; i++) cells[i] = outside[tile.cells[i]];
    return cells;
}

/**
 * Its keys are the functions' numbers plus one.
 * @param {Tile} tile
 * @returns {Legend}
 */
export function functionLegend({ functions }) {
    return [IDLENESS, ...functions.map((callee) => ({ ...callee, color: functionColor(callee) }))];
}

export class Coloring {
    /** @type {WeakMap<Tile, Coloring>} */
    static #latest = new WeakMap();

    /**
     * As the URL asks for it.
     * @param {Tile} tile
     * @param {string[]} activities
     * @param {string} within A function, outside which all is faded; or "".
     */
    static of(tile, activities, within = state.get("within")) {
        let coloring = Coloring.#latest.get(tile);
        if (
            coloring?.depth !== callDepth() ||
            coloring.byActivity !== isByActivity() ||
            coloring.within !== within
        )
            Coloring.#latest.set(tile, (coloring = new Coloring(tile, activities, within)));
        return coloring;
    }

    /**
     * @param {Tile} tile
     * @param {string[]} activities The last is idleness.
     * @param {string} within
     */
    constructor(tile, activities, within) {
        this.within = within;
        this.tile = tile;
        this.depth = callDepth();
        this.byActivity = isByActivity();
        this.shown = standIns(tile, this.depth);
        const keyOf = this.shown.map((shown, node) => {
            if (node === IDLE || tile.activities[node] === activities.length - 1) return 0;
            return 1 + (this.byActivity ? tile.activities[node] : tile.functionNumbers[shown]);
        });
        const keys = new Uint32Array(tile.cells.length);
        for (let i = 0; i < keys.length; i++) keys[i] = keyOf[tile.cells[i]];
        const legend = this.byActivity
            ? [
                  IDLENESS,
                  ...activities.map((name, i) => ({
                      name,
                      waits: i !== WORK,
                      color: activityColor(name),
                  })),
              ]
            : functionLegend(tile);
        this.picture = new Picture(tile, keys, legend, within ? cellsOutside(tile, within) : null);
    }

    /**
     * The middle of the longest stretch that is not faded between two times, or null.
     * @param {number[]} times
     */
    longestStretch([from, to]) {
        const { tile, picture } = this;
        const [first, end] = tile.columnsIn({ from, to });
        let [best, longest] = [/** @type {{line: number, time: number}?} */ (null), 0];
        for (let row = 0; row < tile.rows; row++) {
            for (let column = first, length = 0; column < end; column++) {
                length = picture.faded?.[row * tile.width + column] ? 0 : length + 1;
                if (length <= longest) continue;
                best = { line: tile.lineOf(row), time: tile.timeOf(column + 1 - length / 2) };
                longest = length;
            }
        }
        return best;
    }
}
