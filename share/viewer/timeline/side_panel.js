// Beside the timeline: the call stack under the cursor, and what the window in sight holds.
/** @import { Coloring } from "./coloring.js" */
/** @import { Share, WindowSummary } from "./window_summary.js" */
import { functionColor } from "../core/colors.js";
import { element, fill } from "../core/dom.js";
import { percent, seconds } from "../core/format.js";
import { state } from "../core/state.js";
import { bar, functionName, notice, swatch } from "../core/widgets.js";

const MAX_FRAMES = 400;
const MAX_SHARES = 8;
const MAX_BLAMED = 4;

/** @typedef {{coloring: Coloring, row: number, column: number}} Cell */

/** @param {Share[]} shares */
export function shareList(shares) {
    const items = shares.map(({ entry, share }) => {
        const color = entry.color ?? (entry.module ? functionColor(entry) : "var(--border-strong)");
        const number = element("span", "number", percent(share, 1));
        return element("li", {}, swatch(color), functionName(entry), bar(share, color), number);
    });
    return element("ul", "shares", items);
}

/** @param {Cell} cell */
function frameButtons({ coloring, row, column }) {
    const { tile, shown } = coloring;
    const leaf = tile.cells[row * tile.width + column];
    return tile
        .pathTo(leaf)
        .slice(1)
        .slice(-MAX_FRAMES)
        .map((node) => {
            const callee = tile.functionOf(node);
            return element(
                "button",
                {
                    class: tile.depths[node] > tile.depths[shown[leaf]] ? "frame deeper" : "frame",
                    "aria-current": node === shown[leaf],
                    onclick: () =>
                        state.go({
                            view: "top-down",
                            context: tile.contexts[node],
                            row: "",
                            find: "",
                        }),
                },
                element("span", "number muted", String(tile.depths[node] - 1)),
                swatch(functionColor(callee)),
                functionName(callee),
            );
        });
}

export function sidePanel() {
    const where = element("span", "muted");
    const stack = element("div", "stack");
    const totals = element("section", "totals");
    const spoken = element("div", { class: "spoken", role: "status" });
    const stackSection = element(
        "section",
        "call-stack",
        element("h3", {}, "Call stack", where),
        stack,
    );
    /** @type {Cell?} */
    let shown = null;

    return {
        node: element(
            "aside",
            { class: "side", "aria-label": "Details" },
            stackSection,
            totals,
            spoken,
        ),

        /**
         * @param {Cell?} cell
         * @param {boolean} announce
         */
        showStack(cell, announce) {
            const same = cell?.coloring === shown?.coloring && cell?.row === shown?.row;
            if (same && cell?.column === shown?.column) return;
            shown = cell;
            const frames = cell ? frameButtons(cell) : [];
            const tile = cell?.coloring.tile;
            where.textContent =
                cell && tile
                    ? `${tile.labels[cell.row]} at ${seconds(tile.timeOf(cell.column + 0.5), (tile.to - tile.from) / tile.width)} s`
                    : "";
            fill(stack, frames.length ? frames : notice("The thread is idle here."));
            const current = frames.find((frame) => frame.ariaCurrent === "true");
            if (current) stack.scrollTop = current.offsetTop - stack.clientHeight * 0.6;
            if (announce)
                spoken.textContent = `${where.textContent}: ${current?.lastChild?.textContent ?? "idle"}`;
        },

        /** @param {WindowSummary} summary */
        showTotals(summary) {
            const blamed = summary.blame().slice(0, MAX_BLAMED);
            const title =
                "Each moment of waiting, shared out among the functions that other threads in sight were working in";
            fill(
                totals,
                element("h3", {}, "In this window", element("span", "muted", "of the picture")),
                shareList(summary.shares.slice(0, MAX_SHARES)),
                blamed.length > 0 && [
                    element(
                        "h3",
                        { title },
                        "While some wait, others run",
                        element("span", "muted", "of the waiting"),
                    ),
                    shareList(blamed),
                ],
            );
        },
    };
}
