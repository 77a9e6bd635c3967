// The main picture: a line for each thread, along the time axis.
/** @import { Coloring } from "./coloring.js" */
/** @import { Viewport } from "./viewport.js" */
import { clamp } from "../core/dom.js";
import { GUTTER, Lanes, RIGHT_MARGIN } from "./lanes.js";

export const AXIS_HEIGHT = 32;
const WINDOW_TOP = 13;
const LABEL_SPACING = 15;

export class Chart extends Lanes {
    /** @type {Coloring[]} Coarsest first; each covers a part of those before it. */
    layers = [];
    /** @type {{x: number, y: number}[]?} Two corners of a box that is being dragged. */
    box = null;
    /** @type {number[]?} The time that the profile is limited to. */
    window = null;

    /**
     * @param {Viewport} viewport
     * @param {() => void} onResize
     */
    constructor(viewport, onResize) {
        const attributes = {
            class: "chart",
            tabindex: 0,
            role: "application",
            "aria-label": "Timeline. The arrow keys move the cursor; w and s zoom.",
            "data-primary": "",
        };
        super(viewport, attributes, () => this.#paint(), onResize);
    }

    get plotHeight() {
        return Math.max(1, this.height - AXIS_HEIGHT);
    }

    get lineHeight() {
        const { low, high } = this.viewport.shownLines;
        return this.plotHeight / (high - low);
    }

    /** @param {number} line */
    yOf(line) {
        return AXIS_HEIGHT + (line - this.viewport.shownLines.low) * this.lineHeight;
    }

    /** @param {number} y */
    lineAt(y) {
        return this.viewport.shownLines.low + (y - AXIS_HEIGHT) / this.lineHeight;
    }

    #paint() {
        this.paintTimeAxis(AXIS_HEIGHT);
        this.#paintPositions();
        this.inPlot(AXIS_HEIGHT, () => this.#paintLines());
        this.inPlot(0, () => this.#paintWindow());
        this.inPlot(AXIS_HEIGHT, () => this.#paintMarks());
        this.#paintLineLabels();
    }

    #paintLines() {
        const { pen, lineHeight } = this;
        this.layers.forEach(({ tile, picture }, i) => {
            const [top, rowHeight] = [this.yOf(tile.first), (lineHeight * tile.count) / tile.rows];
            picture.draw(this, this.xOf, top, rowHeight);
            if (i === this.layers.length - 1) picture.label(this, this.xOf, top, rowHeight, GUTTER);
        });
        pen.globalCompositeOperation = "destination-over";
        pen.fillStyle = this.color("sunken");
        pen.fillRect(0, 0, this.width, this.height);
        pen.globalCompositeOperation = "source-over";
        const top = this.yOf(Math.floor(this.viewport.shownLines.low));
        if (lineHeight >= 6) this.separateRows(top, lineHeight, lineHeight >= 24 ? 3 : 1);
    }

    #paintWindow() {
        if (!this.window) return;
        const { pen } = this;
        const [left, right] = this.window.map((time) => clamp(this.xOf(time), 0, this.width));
        pen.fillStyle = this.color("accent");
        for (const x of [left, right - 2]) pen.fillRect(x, WINDOW_TOP, 2, this.height);
        pen.globalAlpha = 0.22;
        pen.fillRect(left, WINDOW_TOP, right - left, AXIS_HEIGHT - WINDOW_TOP);
        pen.globalAlpha = 0.55;
        pen.fillStyle = this.color("surface");
        pen.fillRect(0, AXIS_HEIGHT, left, this.height);
        pen.fillRect(right, AXIS_HEIGHT, this.width, this.height);
    }

    #paintMarks() {
        const { pen } = this;
        const { line, time } = this.viewport.cursor;
        this.paintCursor();
        pen.beginPath();
        pen.arc(Math.round(this.xOf(time)) + 0.5, this.yOf(line + 0.5), 4, 0, 2 * Math.PI);
        pen.strokeStyle = this.color("surface");
        pen.lineWidth = 3;
        pen.stroke();
        pen.fill();
        if (!this.box) return;
        const [a, b] = this.box;
        pen.strokeStyle = this.color("text");
        pen.lineWidth = 1.5;
        pen.strokeRect(a.x, a.y, b.x - a.x, b.y - a.y);
        pen.globalAlpha = 0.2;
        pen.fillRect(a.x, a.y, b.x - a.x, b.y - a.y);
    }

    /** Shows which part of the whole is in sight, as scroll bars do. */
    #paintPositions() {
        const { pen, plotWidth, plotHeight } = this;
        const { shownTimes: times, shownLines: lines, duration, lineCount } = this.viewport;
        const [across, down] = [plotWidth / duration, plotHeight / lineCount];
        pen.fillStyle = this.color("accent");
        pen.beginPath();
        if (times.high - times.low < duration)
            pen.roundRect(
                GUTTER + times.low * across,
                5,
                Math.max(4, (times.high - times.low) * across),
                4,
                2,
            );
        if (lines.high - lines.low < lineCount)
            pen.roundRect(
                this.width - RIGHT_MARGIN + 5,
                AXIS_HEIGHT + lines.low * down,
                4,
                Math.max(4, (lines.high - lines.low) * down),
                2,
            );
        pen.fill();
    }

    #paintLineLabels() {
        const tile = this.layers.at(-1)?.tile;
        if (!tile) return;
        const rowHeight = (this.lineHeight * tile.count) / tile.rows;
        const stride = rowHeight >= LABEL_SPACING ? 1 : Math.ceil((2 * LABEL_SPACING) / rowHeight);
        const { line } = this.viewport.cursor;
        for (let row = 0; row < tile.rows; row += stride) {
            const y = this.yOf(tile.first) + (row + 0.5) * rowHeight;
            if (y >= AXIS_HEIGHT && y < this.height - 5)
                this.gutterLabel(
                    tile.labels[row],
                    y,
                    tile.lineOf(row) === line ? "text" : "muted",
                    rowHeight,
                );
        }
    }
}
