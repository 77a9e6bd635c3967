// Counts the colours of the picture in sight: in all, and over time.
/** @import { Coloring } from "./coloring.js" */
/** @import { TileFunction } from "../data/tile.js" */
import { NEUTRAL } from "../core/colors.js";
import { IDLE } from "../data/tile.js";
import { Picture } from "./picture.js";

const BINS = 240;
const BAND_HEIGHT = 64;

/** @typedef {{entry: TileFunction & {color?: string}, share: number}} Share */

/**
 * What the other threads of a tile do in one column, as shares of them all.
 * @param {Coloring} coloring
 * @param {number} ownRow
 * @param {number} column
 * @returns {Share[]}
 */
export function othersAt({ picture }, ownRow, column) {
    const counts = new Uint32Array(picture.legend.length);
    for (let row = 0; row < picture.rows; row++)
        if (row !== ownRow) counts[picture.keys[row * picture.width + column]]++;
    return ranking(counts).map((key) => ({
        entry: key === IDLE ? { name: "not running", color: NEUTRAL } : picture.legend[key],
        share: counts[key] / (picture.rows - 1),
    }));
}

/**
 * @param {ArrayLike<number>} amounts
 * @returns {number[]} The indices of those that are not 0, largest first.
 */
function ranking(amounts) {
    const present = Array.from(amounts, (_, i) => i).filter((i) => amounts[i] > 0);
    return present.sort((a, b) => amounts[b] - amounts[a]);
}

export class WindowSummary {
    /**
     * @param {Coloring} coloring
     * @param {number[]} times
     * @param {number[]} lines
     */
    constructor(coloring, [from, to], [first, last]) {
        const { tile, picture } = coloring;
        this.coloring = coloring;
        this.columns = tile.columnsIn({ from, to });
        const rowsPerLine = tile.rows / tile.count;
        this.rows = [
            Math.max(0, Math.floor((first - tile.first) * rowsPerLine)),
            Math.min(tile.rows, Math.ceil((last - tile.first) * rowsPerLine)),
        ];
        this.counts = this.#count(
            this.columns[0],
            this.columns[1],
            new Uint32Array(picture.legend.length),
        );
        const total = this.counts.reduce((sum, count) => sum + count, 0);
        const colored = total - this.counts[IDLE];
        /** The share of the picture in which something was recorded. */
        this.coverage = colored / (total || 1);
        this.order = ranking(this.counts).filter((key) => key !== IDLE);
        /** @type {Share[]} Of that part. */
        this.shares = this.order.map((key) => ({
            entry: picture.legend[key],
            share: this.counts[key] / colored,
        }));
    }

    /**
     * @param {number} start
     * @param {number} end
     * @param {Uint32Array} counts By key.
     */
    #count(start, end, counts) {
        const { keys, width } = this.coloring.picture;
        for (let row = this.rows[0]; row < this.rows[1]; row++)
            for (let i = row * width + start; i < row * width + end; i++) counts[keys[i]]++;
        return counts;
    }

    /** How many threads have each colour over time, with the waits on top. The peak fills it. */
    band() {
        const { tile, picture } = this.coloring;
        const [start, end] = this.columns;
        const binColumns = Math.max(1, Math.round((end - start) / BINS));
        const width = Math.max(1, Math.ceil((end - start) / binColumns));
        const waits = (/** @type {number} */ key) => Number(!!picture.legend[key].waits);
        const order = [...this.order].sort((a, b) => waits(a) - waits(b));
        const counts = new Uint32Array(this.counts.length);
        // For each bin, the top of each colour in the pile.
        const piles = Array.from({ length: width }, (_, bin) => {
            const left = start + bin * binColumns;
            const right = Math.min(end, left + binColumns);
            this.#count(left, right, counts.fill(0));
            let sum = 0;
            return order.map((key) => (sum += counts[key]) / (right - left));
        });
        const scale = BAND_HEIGHT / Math.max(...piles.map((tops) => tops.at(-1) ?? 0));
        const keys = new Uint32Array(width * BAND_HEIGHT);
        piles.forEach((tops, bin) => {
            let y = 0;
            tops.forEach((top, i) => {
                for (; y < Math.round(top * scale); y++)
                    keys[(BAND_HEIGHT - 1 - y) * width + bin] = order[i];
            });
        });
        const span = {
            from: tile.timeOf(start),
            to: tile.timeOf(start + width * binColumns),
            width,
        };
        return new Picture(span, keys, picture.legend);
    }
}
