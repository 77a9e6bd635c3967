// A small picture of the whole timeline, which leads to the large one.
/** @import { App } from "../data/types.js" */
import { element, setAttributes } from "../core/dom.js";
import { state } from "../core/state.js";
import { Surface } from "../core/surface.js";
import { Coloring } from "./coloring.js";
import { Feed } from "./feed.js";

const AREA = { width: 1200, rows: 96 };

/** @param {App} app */
export function timelinePreview({ source, run }) {
    const surface = new Surface({ "aria-hidden": true }, (pen) => {
        const { tile } = feed;
        if (!tile?.rows) return;
        const rowHeight = surface.height / tile.rows;
        const { picture } = Coloring.of(tile, run.activities);
        picture.draw(surface, (time) => (time / run.duration) * surface.width, 0, rowHeight);
        if (rowHeight < 6) return;
        for (let row = 1; row < tile.rows; row++)
            pen.clearRect(0, Math.round(row * rowHeight) - 1, surface.width, 2);
    });
    const feed = new Feed(source, () => {
        setAttributes(surface.node, { "--lines": feed.tile?.rows });
        surface.redraw();
    });
    const title = "Open the timeline";
    const onclick = () => state.go({ view: "timeline" });
    return {
        node: element(
            "button",
            { class: "preview", title, "aria-label": title, onclick },
            surface.node,
        ),
        update() {
            feed.want(AREA);
            surface.redraw();
        },
    };
}
