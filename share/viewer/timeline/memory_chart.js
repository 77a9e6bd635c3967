// The resident memory of the largest processes, along the time axis.
/** @import { Resident } from "../data/types.js" */
/** @import { Viewport } from "./viewport.js" */
import { quantity } from "../core/format.js";
import { Lanes } from "./lanes.js";

const HEADROOM = 3;

export class MemoryChart extends Lanes {
    /**
     * @param {Viewport} viewport
     * @param {Resident[]} processes The largest first.
     */
    constructor(viewport, processes) {
        const attributes = {
            class: "memory-chart",
            role: "img",
            "aria-label": "Resident memory over time",
        };
        super(viewport, attributes, () => this.#paint());
        this.processes = processes;
    }

    /** @param {number} bytes */
    #yOf(bytes) {
        return this.height - (bytes / this.processes[0].peak) * (this.height - HEADROOM);
    }

    /**
     * Each process's last reading before a time, the largest first.
     * @param {number} time
     */
    readingsAt(time) {
        return this.processes
            .filter(({ end }) => time <= end)
            .map(({ name, points }) => ({
                name,
                bytes: points.findLast(([at]) => at <= time)?.[1] ?? 0,
            }))
            .filter(({ bytes }) => bytes)
            .sort((a, b) => b.bytes - a.bytes);
    }

    /**
     * @param {Resident} process
     * @param {boolean} isLargest
     */
    #paintCurve({ points, end }, isLargest) {
        const { pen } = this;
        pen.beginPath();
        points.forEach(([time, bytes], i) => {
            pen.lineTo(this.xOf(time), this.#yOf(bytes));
            pen.lineTo(this.xOf(points[i + 1]?.[0] ?? end), this.#yOf(bytes));
        });
        pen.strokeStyle = pen.fillStyle = this.color(isLargest ? "accent" : "muted");
        pen.lineWidth = isLargest ? 1.5 : 1;
        pen.stroke();
        if (!isLargest) return;
        pen.lineTo(this.xOf(end), this.height);
        pen.lineTo(this.xOf(points[0][0]), this.height);
        pen.globalAlpha = 0.18;
        pen.fill();
        pen.globalAlpha = 1;
    }

    #paint() {
        const [largest, ...others] = this.processes;
        this.inPlot(0, () => {
            this.pen.fillStyle = this.color("sunken");
            this.pen.fillRect(0, 0, this.width, this.height);
            for (const process of others) this.#paintCurve(process, false);
            this.#paintCurve(largest, true);
            this.paintCursor();
        });
        this.gutterLabel(quantity(largest.peak, "bytes"), 8, "muted");
        this.gutterLabel("resident memory", this.height / 2 + 8, "muted");
    }
}
