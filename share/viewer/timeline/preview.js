// A small picture of the whole timeline, which leads to the large one.
/** @import { App } from "../data/types.js" */
import { NEUTRAL } from "../core/colors.js";
import { element, fill, setAttributes } from "../core/dom.js";
import { briefName } from "../core/format.js";
import { state } from "../core/state.js";
import { Surface } from "../core/surface.js";
import { functionName, swatch } from "../core/widgets.js";
import { Coloring } from "./coloring.js";
import { Feed } from "./feed.js";
import { WindowSummary } from "./window_summary.js";

const AREA = { width: 1200, rows: 96 };
const LEGEND_ENTRIES = 6;

/** @param {Coloring} coloring */
function legendItems(coloring) {
    const { from, to, count } = coloring.tile;
    return new WindowSummary(coloring, [from, to], [0, count]).shares
        .slice(0, LEGEND_ENTRIES)
        .map(({ entry }) =>
            element(
                "li",
                {},
                swatch(entry.color ?? NEUTRAL),
                functionName({ name: briefName(entry) }),
            ),
        );
}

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
    const legend = element("ul", "legend");
    const feed = new Feed(source, update);
    const title = "Open the timeline";
    const onclick = () => state.go({ view: "timeline" });
    const attributes = { class: "preview", title, "aria-label": title, onclick };

    function update() {
        feed.want(AREA);
        const { tile } = feed;
        if (!tile) return;
        setAttributes(surface.node, { "--lines": tile.rows });
        surface.redraw();
        fill(legend, tile.rows > 0 && legendItems(Coloring.of(tile, run.activities)));
    }

    return { nodes: [element("button", attributes, surface.node), legend], update };
}
