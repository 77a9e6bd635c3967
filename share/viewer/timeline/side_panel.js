// Beside the timeline: the call stack under the cursor, what the other threads do meanwhile, and
// what the window in sight holds.
/** @import { Tile } from "../data/tile.js" */
/** @import { Blame, BlameRequest, Source } from "../data/types.js" */
/** @import { Coloring } from "./coloring.js" */
/** @import { Share, WindowSummary } from "./window_summary.js" */
import { functionColor } from "../core/colors.js";
import { element, fill } from "../core/dom.js";
import { percent, seconds } from "../core/format.js";
import { loader } from "../core/loader.js";
import { state } from "../core/state.js";
import { bar, functionName, link, notice, swatch } from "../core/widgets.js";
import { toRow } from "../data/destinations.js";

const MAX_FRAMES = 400;
const MAX_SHARES = 8;
const MAX_OTHERS = 3;
const NOTABLE_SHARE = 0.05;
const NOTHING_HERE = "Nothing was recorded here: the thread was not running.";

/** @typedef {{coloring: Coloring, row: number, column: number}} Cell */

/**
 * @param {Share[]} shares
 * @param {boolean} [areLinks] To the functions' callers.
 */
function shareList(shares, areLinks = false) {
    const items = shares.map(({ entry, share }) => {
        const color = entry.color ?? functionColor(entry);
        const number = element("span", "number", percent(share, 1));
        const name = areLinks
            ? link(
                  { ...toRow("bottom-up", entry.name), libraries: "" },
                  "stem",
                  functionName(entry),
              )
            : functionName(entry);
        return element("li", {}, swatch(color), name, bar(share, color), number);
    });
    return element("ul", "shares", items);
}

/**
 * @param {Tile} tile
 * @param {number} node
 */
function frameButton(tile, node) {
    const callee = tile.functionOf(node);
    const context = tile.contexts[node];
    const onclick = () => state.visit({ view: "top-down", row: context });
    return element(
        "button",
        { class: "frame", "data-context": context, onclick },
        element("span", "number muted", String(tile.depths[node] - 1)),
        swatch(functionColor(callee)),
        functionName(callee),
    );
}

/**
 * Frames that stay on the stack keep their buttons, so a finer tile loses no click and no focus.
 * @param {HTMLElement} stack
 * @param {Cell?} cell
 * @returns {HTMLElement | undefined} The frame that gives the cell its colour.
 */
function showFrames(stack, cell) {
    if (!cell) return void fill(stack);
    const { tile, shown } = cell.coloring;
    const leaf = tile.cells[cell.row * tile.width + cell.column];
    const path = tile.pathTo(leaf).slice(1).slice(-MAX_FRAMES);
    const buttons = /** @type {HTMLCollectionOf<HTMLElement>} */ (stack.children);
    let kept = 0;
    while (kept < path.length && buttons[kept]?.dataset.context === `${tile.contexts[path[kept]]}`)
        kept++;
    while (buttons.length > kept) buttons[kept].remove();
    stack.append(...path.slice(kept).map((node) => frameButton(tile, node)));
    path.forEach((node, i) => {
        buttons[i].classList.toggle("deeper", tile.depths[node] > tile.depths[shown[leaf]]);
        buttons[i].ariaCurrent = String(node === shown[leaf]);
    });
    if (!path.length) stack.append(notice(NOTHING_HERE));
    return path.includes(shown[leaf]) ? buttons[path.indexOf(shown[leaf])] : undefined;
}

/**
 * @param {Blame | undefined} blame
 * @param {boolean} live
 */
function blameSection(blame, live) {
    if (!blame || (!blame.shares.length && blame.tooShort < NOTABLE_SHARE)) return [];
    const title = "Each moment of waiting, shared out among the functions that it was waiting for";
    const base = `Shares of the ${live ? "waiting in sight" : "whole run's waiting"}.`;
    const rest = `${percent(blame.tooShort, 1)} is in waits too short for these samples to explain.`;
    return [
        element("h3", { title }, "While some wait, others run"),
        shareList(blame.shares, true),
        element("p", "muted", base, blame.tooShort >= NOTABLE_SHARE && ` ${rest}`),
    ];
}

/** @param {Source} source */
export function sidePanel(source) {
    const where = element("span", "muted");
    const stack = element("div", "stack");
    const totals = element("section", "totals");
    const others = element("section", "others");
    const blamed = element("section", "blame");
    const loadBlame = loader(
        blamed,
        async (/** @type {BlameRequest?} */ request) =>
            request ? source.blame(request) : undefined,
        (blame) => fill(blamed, blameSection(blame, source.live)),
    );
    const spoken = element("div", { class: "spoken", role: "status" });
    const stackSection = element(
        "section",
        "call-stack",
        element("h3", {}, "Call stack", where),
        stack,
    );
    /** @type {Cell?} */
    let shown = null;
    function centreFrame() {
        const frame = /** @type {HTMLElement?} */ (stack.querySelector("[aria-current=true]"));
        if (frame) stack.scrollTop = frame.offsetTop - stack.clientHeight * 0.6;
    }
    new ResizeObserver(centreFrame).observe(stack);

    return {
        node: element(
            "aside",
            { class: "side", "aria-label": "Details" },
            stackSection,
            others,
            blamed,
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
            const tile = cell?.coloring.tile;
            where.textContent =
                cell && tile
                    ? `${tile.labels[cell.row]} at ${seconds(tile.timeOf(cell.column + 0.5), (tile.to - tile.from) / tile.width)} s`
                    : "";
            const current = showFrames(stack, cell);
            centreFrame();
            if (announce)
                spoken.textContent = `${where.textContent}: ${current?.lastChild?.textContent ?? "nothing"}`;
        },

        /** @param {Share[]} shares */
        showOthers(shares) {
            const heading = element(
                "h3",
                {},
                "Meanwhile, the others",
                element("span", "muted", "of the threads"),
            );
            fill(others, shares.length > 0 && [heading, shareList(shares.slice(0, MAX_OTHERS))]);
        },

        /** @param {number[]?} times */
        showBlame(times) {
            if (!times) return void loadBlame(null);
            const [from, to] = [Math.max(0, Math.floor(times[0])), Math.ceil(times[1])];
            loadBlame({ ranks: state.get("ranks"), threads: state.get("threads"), from, to });
        },

        /**
         * @param {WindowSummary?} summary
         * @param {boolean} marksWindow Then "this window" would be taken for the marked one.
         */
        showTotals(summary, marksWindow) {
            if (!summary) return fill(totals);
            const { coverage } = summary;
            const base = coverage > 0.995 ? "picture" : `${percent(coverage, 1)} in colour`;
            fill(
                totals,
                element(
                    "h3",
                    {},
                    marksWindow ? "All in view" : "In this window",
                    element("span", "muted", `of the ${base}`),
                ),
                shareList(summary.shares.slice(0, MAX_SHARES)),
            );
        },
    };
}
