// What the timeline's canvases share: a gutter for labels, and to its right the same span of time.
/** @import { Attributes } from "../core/dom.js" */
/** @import { Viewport } from "./viewport.js" */
import { seconds } from "../core/format.js";
import { Surface } from "../core/surface.js";

export const GUTTER = 128;
export const RIGHT_MARGIN = 14;
const TEXT_HEIGHT = 14;
const TICK_SPACING = 96;

export class Lanes extends Surface {
    /**
     * @param {Viewport} viewport
     * @param {Attributes} attributes
     * @param {(pen: CanvasRenderingContext2D) => void} paint
     * @param {() => void} [onResize]
     */
    constructor(viewport, attributes, paint, onResize) {
        super(attributes, paint, onResize);
        this.viewport = viewport;
    }

    get plotWidth() {
        return Math.max(1, this.width - GUTTER - RIGHT_MARGIN);
    }

    /** @param {number} time */
    xOf = (time) => {
        const { low, high } = this.viewport.shownTimes;
        return GUTTER + ((time - low) / (high - low)) * this.plotWidth;
    };

    /** @param {number} x */
    timeAt(x) {
        const { low, high } = this.viewport.shownTimes;
        return low + ((x - GUTTER) / this.plotWidth) * (high - low);
    }

    /**
     * Runs `paint` with the plot, from `top` down, as the only place that it can draw in.
     * @param {number} top
     * @param {() => void} paint
     */
    inPlot(top, paint) {
        const { pen } = this;
        pen.save();
        pen.beginPath();
        pen.rect(GUTTER, top, this.plotWidth, this.height - top);
        pen.clip();
        paint();
        pen.restore();
    }

    /**
     * @param {string} text
     * @param {number} y
     * @param {string} color A variable of the theme.
     * @param {number} [height] With room, a long text takes two lines.
     */
    gutterLabel(text, y, color, height = 0) {
        const room = GUTTER - 16;
        const wraps = height >= 2 * TEXT_HEIGHT && this.pen.measureText(text).width > room;
        const words = text.split(" ");
        const cut = 2 * Math.round(words.length / 4); // A word stays with its number.
        const lines = wraps && cut ? [words.slice(0, cut), words.slice(cut)] : [words];
        this.pen.fillStyle = this.color(color);
        this.pen.textAlign = "right";
        lines.forEach((line, i) =>
            this.pen.fillText(
                line.join(" "),
                GUTTER - 10,
                y + (i - (lines.length - 1) / 2) * TEXT_HEIGHT,
                room,
            ),
        );
        this.pen.textAlign = "left";
    }

    /**
     * Ticks that end at `bottom`, with their times above them.
     * @param {number} bottom
     */
    paintTimeAxis(bottom) {
        const { pen } = this;
        const { low, high } = this.viewport.shownTimes;
        const rough = ((high - low) * TICK_SPACING) / this.plotWidth;
        const power = 10 ** Math.floor(Math.log10(rough));
        const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
        pen.fillStyle = this.color("muted");
        for (let time = Math.ceil(low / step) * step; time <= high; time += step) {
            const x = Math.round(this.xOf(time));
            const text = `${seconds(time, step)} s`;
            pen.fillRect(x, bottom - 16, 1, 14);
            if (x + pen.measureText(text).width < this.width - 6)
                pen.fillText(text, x + 5, bottom - 10);
        }
    }

    /**
     * Cuts a gap below each row.
     * @param {number} top Of any row at or above the canvas.
     * @param {number} rowHeight
     * @param {number} gap
     */
    separateRows(top, rowHeight, gap) {
        for (let y = top + rowHeight; y < this.height + rowHeight; y += rowHeight)
            this.pen.clearRect(GUTTER, Math.round(y) - gap, this.plotWidth, gap);
    }

    paintCursor(height = this.height) {
        const x = Math.round(this.xOf(this.viewport.cursor.time));
        this.pen.fillStyle = this.color("surface");
        this.pen.fillRect(x - 1, 0, 3, height);
        this.pen.fillStyle = this.color("text");
        this.pen.fillRect(x, 0, 1, height);
    }
}
