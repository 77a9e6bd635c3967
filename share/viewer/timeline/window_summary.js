// Counts the colours of the picture in sight: in all, over time, and during waits.
/** @import { Coloring } from "./coloring.js" */
/** @import { TileFunction } from "../data/tile.js" */
import { IDLE, WORK } from "../data/tile.js";
import { Picture } from "./picture.js";

const BINS = 240;
const BAND_HEIGHT = 64;

/** @typedef {{entry: TileFunction & {color?: string}, share: number}} Share */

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
        /** @type {Share[]} */
        this.shares = ranking(this.counts).map((key) => ({
            entry: picture.legend[key],
            share: this.counts[key] / total,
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

    /** The share of the threads in each colour over time, stacked with the waits on top. */
    band() {
        const { tile, picture } = this.coloring;
        const [start, end] = this.columns;
        const binColumns = Math.max(1, Math.round((end - start) / BINS));
        const width = Math.max(1, Math.ceil((end - start) / binColumns));
        const keys = new Uint32Array(width * BAND_HEIGHT);
        const waits = (/** @type {number} */ key) => Number(!!picture.legend[key].waits);
        const order = ranking(this.counts)
            .filter((key) => key !== IDLE)
            .sort((a, b) => waits(a) - waits(b));
        const counts = new Uint32Array(this.counts.length);
        for (let bin = 0; bin < width; bin++) {
            const left = start + bin * binColumns;
            const right = Math.min(end, left + binColumns);
            const scale = BAND_HEIGHT / ((right - left) * (this.rows[1] - this.rows[0]));
            this.#count(left, right, counts.fill(0));
            let [sum, y] = [0, 0];
            for (const key of order)
                for (sum += counts[key]; y < Math.round(sum * scale); y++)
                    keys[(BAND_HEIGHT - 1 - y) * width + bin] = key;
        }
        const span = {
            from: tile.timeOf(start),
            to: tile.timeOf(start + width * binColumns),
            width,
        };
        return new Picture(span, keys, picture.legend);
    }

    /**
     * Shares out the waiting at each moment among the functions that the other threads worked in.
     * @param {number[]} [columns]
     * @returns {Share[]} Of all the waiting, some of which may have had no work beside it.
     */
    blame([start, end] = this.columns) {
        const { tile, shown, picture } = this.coloring;
        const [waiting, working] = [new Float64Array(tile.width), new Float64Array(tile.width)];
        const blamed = new Float64Array(tile.functions.length);
        /** @param {(node: number, column: number) => void} visit */
        const eachRunning = (visit) => {
            for (let row = this.rows[0]; row < this.rows[1]; row++)
                for (let column = start, i = row * tile.width + start; column < end; column++, i++)
                    if (picture.keys[i] !== IDLE) visit(tile.cells[i], column);
        };
        eachRunning(
            (node, column) => (tile.activities[node] === WORK ? working : waiting)[column]++,
        );
        eachRunning((node, column) => {
            if (tile.activities[node] === WORK)
                blamed[tile.functionNumbers[shown[node]]] += waiting[column] / working[column];
        });
        const total = waiting.reduce((sum, count) => sum + count, 0);
        return ranking(blamed).map((number) => ({
            entry: tile.functions[number],
            share: blamed[number] / total,
        }));
    }
}
