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
     */
    static of(tile, activities) {
        let coloring = Coloring.#latest.get(tile);
        if (coloring?.depth !== callDepth() || coloring.byActivity !== isByActivity())
            Coloring.#latest.set(tile, (coloring = new Coloring(tile, activities)));
        return coloring;
    }

    /**
     * @param {Tile} tile
     * @param {string[]} activities The last is idleness.
     */
    constructor(tile, activities) {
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
        this.picture = new Picture(tile, keys, legend);
    }
}
