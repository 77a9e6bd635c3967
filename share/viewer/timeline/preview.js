// A small picture of the timeline, for the time that the profile is of. It leads to the large one.
/** @import { App } from "../data/types.js" */
import { NEUTRAL } from "../core/colors.js";
import { element, fill, setAttributes } from "../core/dom.js";
import { state } from "../core/state.js";
import { Surface } from "../core/surface.js";
import { functionName, link, swatch } from "../core/widgets.js";
import { toMoments } from "../data/destinations.js";
import { Coloring, isByActivity } from "./coloring.js";
import { Feed } from "./feed.js";
import { timeWindow } from "./time_window.js";
import { WindowSummary } from "./window_summary.js";

const AREA = { width: 1200, rows: 96 };
const LEGEND_ENTRIES = 6;

export class Preview {
    legend = element("ul", "legend");
    /** @type {Coloring?} */
    #coloring = null;
    #times = [0, 1];
    #within = "";

    /** @param {App} app */
    constructor({ source, run }) {
        this.run = run;
        this.feed = new Feed(source, () => this.update(this.#within));
        this.surface = new Surface({ "aria-hidden": true }, (pen) => this.#paint(pen));
        const title = "Open the timeline";
        const onclick = () => state.visit(toMoments(this.#within));
        this.node = element(
            "button",
            { class: "preview", title, "aria-label": title, onclick },
            this.surface.node,
        );
    }

    /** @param {string} within A function, outside which all is faded; or "". */
    update(within) {
        const [from, to] = (this.#times = timeWindow(this.run) ?? [0, this.run.duration]);
        this.#within = within;
        this.feed.want({ ...AREA, from, to });
        const { tile } = this.feed;
        const fits = tile?.rows && tile.covers(from, to);
        this.#coloring = fits ? Coloring.of(tile, this.run.activities, within) : null;
        if (tile) setAttributes(this.surface.node, { "--lines": tile.rows });
        this.surface.redraw();
        if (!within) fill(this.legend, this.#coloring && this.#legendItems(this.#coloring));
    }

    /** @param {Coloring} coloring */
    #legendItems(coloring) {
        const { shares } = new WindowSummary(coloring, this.#times, [0, coloring.tile.count]);
        return shares.slice(0, LEGEND_ENTRIES).map(({ entry }) => {
            const destination = toMoments(isByActivity() ? "" : entry.name);
            const parts = [swatch(entry.color ?? NEUTRAL), functionName(entry)];
            return element("li", {}, link(destination, {}, parts));
        });
    }

    /** @param {CanvasRenderingContext2D} pen */
    #paint(pen) {
        if (!this.#coloring) return;
        const { surface } = this;
        const { picture } = this.#coloring;
        const [from, to] = this.#times;
        const rowHeight = surface.height / picture.rows;
        picture.draw(
            surface,
            (time) => ((time - from) / (to - from)) * surface.width,
            0,
            rowHeight,
        );
        if (rowHeight < 6) return;
        for (let row = 1; row < picture.rows; row++)
            pen.clearRect(0, Math.round(row * rowHeight) - 1, surface.width, 2);
    }
}
