// A rectangle of the timeline with a call path in each cell. libcommon/analysis/viewer/tile.h has the layout.
import { noteFunction } from "../core/names.js";

/** @typedef {{name: string, stem?: string, module?: string, colorRank?: number, waits?: boolean}} TileFunction */

export const WORK = 0;
/** The node of a cell in which the thread did not run. */
export const IDLE = 0;

export class Tile {
    /** @param {ArrayBuffer} buffer */
    constructor(buffer) {
        const headerSize = new DataView(buffer).getUint32(0, true);
        /**
         * @type {{from: number, to: number, first: number, count: number, width: number,
         *         lines: number, labels: string[], nodes: number,
         *         planes: number, present?: string, functions: TileFunction[]}}
         */
        const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerSize)));
        this.from = header.from;
        this.to = header.to;
        this.first = header.first;
        this.count = header.count;
        this.width = header.width;
        this.rows = header.labels.length;
        this.labels = header.labels;
        /** How many lines the filter leaves in the whole timeline. */
        this.lines = header.lines;
        /** In a tile of all those lines: for each line of the run, "1" if it is one of them. */
        this.present = header.present;
        this.functions = header.functions;
        this.functions.forEach(noteFunction);

        // The frames of all call paths form a tree, in which a node comes after its parent.
        const { nodes } = header;
        const start = 4 + headerSize;
        this.parents = new Uint32Array(buffer, start, nodes);
        this.functionNumbers = new Uint32Array(buffer, start + 4 * nodes, nodes);
        this.contexts = new Uint32Array(buffer, start + 8 * nodes, nodes);
        this.activities = new Uint8Array(buffer, start + 12 * nodes, nodes);
        this.insideLibrary = new Uint8Array(buffer, start + 13 * nodes, nodes);
        this.cells = joinPlanes(new Uint8Array(buffer, start + 14 * nodes), header.planes);

        this.depths = new Uint32Array(nodes);
        this.maxDepth = 0;
        for (let node = 1; node < nodes; node++) {
            this.depths[node] = this.depths[this.parents[node]] + 1;
            this.maxDepth = Math.max(this.maxDepth, this.depths[node]);
        }
    }

    /** @param {number} node */
    functionOf(node) {
        return this.functions[this.functionNumbers[node]];
    }

    /**
     * The row that stands for a line, or -1.
     * @param {number} line
     */
    rowOf(line) {
        const row = Math.floor(((line + 0.5 - this.first) * this.rows) / this.count);
        return row >= 0 && row < this.rows ? row : -1;
    }

    /**
     * The line that a row shows.
     * @param {number} row
     */
    lineOf(row) {
        return this.first + Math.floor(((row + 0.5) * this.count) / this.rows);
    }

    /**
     * May lie outside the tile.
     * @param {number} time
     */
    columnOf(time) {
        return Math.floor(((time - this.from) * this.width) / (this.to - this.from));
    }

    /**
     * @param {number} from
     * @param {number} to
     */
    covers(from, to) {
        return this.from <= from && to <= this.to;
    }

    /** @param {number} column */
    timeOf(column) {
        return this.from + (column * (this.to - this.from)) / this.width;
    }

    /**
     * The columns from one time to another, the second excluded.
     * @param {{from: number, to: number}} times
     */
    columnsIn({ from, to }) {
        return [Math.max(0, this.columnOf(from)), Math.min(this.width, this.columnOf(to) + 1)];
    }

    /**
     * The nodes from the outermost frame to `node`.
     * @param {number} node
     */
    pathTo(node) {
        const path = [];
        for (; node !== IDLE; node = this.parents[node]) path.push(node);
        return path.reverse();
    }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} planes
 */
function joinPlanes(bytes, planes) {
    const size = bytes.length / planes;
    const cells = new Uint32Array(bytes.subarray(0, size));
    for (let plane = 1; plane < planes; plane++)
        for (let i = 0; i < size; i++) cells[i] |= bytes[plane * size + i] << (8 * plane);
    return cells;
}
