// A grid of coloured cells over a span of time, kept as a bitmap so that it scales at no cost.
/** @import { Surface } from "../core/surface.js" */
/** @import { Legend } from "./coloring.js" */
import { pixelOf } from "../core/colors.js";
import { briefName } from "../core/names.js";
import { MIN_LABEL_WIDTH } from "../core/surface.js";

const MIN_LABEL_HEIGHT = 14;
const FADED_PIXEL = 0x30ffffff;

export class Picture {
    /**
     * @param {{from: number, to: number, width: number}} span
     * @param {Uint32Array} keys Row by row, an index into the legend for each cell. 0 stays clear.
     * @param {Legend} legend
     * @param {Uint8Array?} faded For each cell.
     */
    constructor({ from, to, width }, keys, legend, faded = null) {
        this.from = from;
        this.to = to;
        this.width = width;
        this.rows = keys.length / width;
        this.keys = keys;
        this.legend = legend;
        this.faded = faded;
        this.bitmap = new OffscreenCanvas(width, Math.max(1, this.rows));
        const image = new ImageData(width, this.bitmap.height);
        const pixels = new Uint32Array(image.data.buffer);
        const palette = Uint32Array.from(legend, ({ color }, key) =>
            key && color ? pixelOf(color) : 0,
        );
        for (let i = 0; i < keys.length; i++) pixels[i] = palette[keys[i]];
        for (let i = 0; faded && i < keys.length; i++) if (faded[i]) pixels[i] &= FADED_PIXEL;
        this.bitmap.getContext("2d")?.putImageData(image, 0, 0);
    }

    /**
     * Replaces what lies under it. Only the cells in sight are scaled, since a whole bitmap at a
     * deep zoom is larger than a canvas can place.
     * @param {Surface} surface
     * @param {(time: number) => number} xOf
     * @param {number} top
     * @param {number} rowHeight
     */
    draw(surface, xOf, top, rowHeight) {
        const left = xOf(this.from);
        const cellWidth = (xOf(this.to) - left) / this.width;
        const [first, end] = inSight(left, cellWidth, this.width, surface.width);
        const [firstRow, endRow] = inSight(top, rowHeight, this.rows, surface.height);
        if (first >= end || firstRow >= endRow) return;
        const [columns, rows] = [end - first, endRow - firstRow];
        const [x, y] = [left + first * cellWidth, top + firstRow * rowHeight];
        const [width, height] = [columns * cellWidth, rows * rowHeight];
        surface.pen.clearRect(x, y, width, height);
        surface.pen.drawImage(this.bitmap, first, firstRow, columns, rows, x, y, width, height);
    }

    /**
     * Names the stretches of one colour that are wide enough. One clear cell does not end them.
     * @param {Surface} surface
     * @param {(time: number) => number} xOf
     * @param {number} top
     * @param {number} rowHeight
     * @param {number} minX
     */
    label(surface, xOf, top, rowHeight, minX) {
        if (rowHeight < MIN_LABEL_HEIGHT) return;
        const left = xOf(this.from);
        const cellWidth = (xOf(this.to) - left) / this.width;
        const [firstRow, endRow] = inSight(top, rowHeight, this.rows, surface.height);
        for (let row = firstRow; row < endRow; row++) {
            const keys = this.keys.subarray(row * this.width, (row + 1) * this.width);
            for (let start = 0, end = 1; start < keys.length; start = end++) {
                const key = keys[start];
                while (keys[end] === key || (keys[end] === 0 && keys[end + 1] === key)) end++;
                const x = Math.max(minX, left + start * cellWidth);
                const width = Math.min(surface.width, left + end * cellWidth) - x;
                if (key && width >= MIN_LABEL_WIDTH && !this.faded?.[row * this.width + start])
                    surface.label(
                        briefName(this.legend[key]),
                        x,
                        top + (row + 0.5) * rowHeight - 0.5,
                        width,
                    );
            }
        }
    }
}

/**
 * The first of `count` cells that lies between 0 and `limit`, and the one after the last.
 * @param {number} start
 * @param {number} size
 * @param {number} count
 * @param {number} limit
 */
function inSight(start, size, count, limit) {
    return [
        Math.max(0, Math.floor(-start / size)),
        Math.min(count, Math.ceil((limit - start) / size)),
    ];
}
