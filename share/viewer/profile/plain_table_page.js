// A view that is one plain table, such as the ranks. Its columns come with its rows.
/** @import { App, Page, PlainCell, PlainTable, Scope } from "../data/types.js" */
import { activityColor } from "../core/colors.js";
import { element, fill } from "../core/dom.js";
import { quantity } from "../core/format.js";
import { loader } from "../core/loader.js";
import { state } from "../core/state.js";
import { swatch } from "../core/widgets.js";
import { heatMap } from "./heat_map.js";

/**
 * Numbers descend and texts ascend.
 * @param {PlainCell} a
 * @param {PlainCell} b
 */
function byCell(a, b) {
    if (typeof a !== "string" && typeof b !== "string") return (b ?? 0) - (a ?? 0);
    return String(a).localeCompare(String(b), "en", { numeric: true });
}

/** @param {PlainTable["columns"]} columns */
function hasBars(columns) {
    return columns.some(({ activity }) => activity);
}

/** @param {PlainTable} table */
function headNode({ columns }) {
    const cells = columns.map(({ heading, unit, activity }) => {
        if (!heading) return heading === "" && element("td");
        const isSorted = state.get("sort") === heading;
        const onclick = () => state.set({ sort: isSorted ? "" : heading });
        const mark = activity && swatch(activityColor(activity));
        const order = unit ? "descending" : "ascending";
        return element(
            "th",
            { class: unit ? "number" : "", "aria-sort": isSorted ? order : undefined },
            element("button", { class: "quiet", onclick }, mark, heading),
        );
    });
    return element("thead", {}, element("tr", {}, hasBars(columns) && element("td"), cells));
}

/**
 * @param {PlainTable} table
 * @param {PlainCell[]} row
 */
function rowNode({ columns, largest }, row) {
    const parts = columns.map(({ activity }, i) => {
        if (!activity || !row[i]) return null;
        const share = Number(row[i]) / largest;
        return element("span", {
            title: activity,
            "--share": share,
            "--color": activityColor(activity),
        });
    });
    const cells = columns.map(({ heading, unit }, i) => {
        const cell = row[i] ?? "";
        if (heading === null) return null;
        return unit && typeof cell === "number"
            ? element("td", "number", quantity(cell, unit))
            : element("td", {}, String(cell));
    });
    const bar = hasBars(columns) && element("td", {}, element("div", "stacked", parts));
    return element("tr", {}, bar, cells);
}

/**
 * @param {App} app
 * @param {string} view
 * @returns {Page}
 */
export function plainTablePage({ source }, view) {
    const content = element("div", "summary");
    const node = element(
        "div",
        { class: "page scrolls", tabindex: -1, "data-primary": "" },
        content,
    );
    /** @type {PlainTable?} */
    let table = null;
    const load = loader(
        node,
        (/** @type {Scope} */ scope) => source.table(scope, view),
        (loaded) => (table = loaded),
    );

    /** @param {PlainTable} shown */
    function show(shown) {
        const by = shown.columns.findIndex(
            ({ heading }) => heading && heading === state.get("sort"),
        );
        const rows = by < 0 ? shown.rows : [...shown.rows].sort((a, b) => byCell(a[by], b[by]));
        const body = element(
            "tbody",
            {},
            rows.map((row) => rowNode(shown, row)),
        );
        fill(
            content,
            shown.notes.map((note) => element("p", "muted", note)),
            element("div", "card", element("table", "plain", headNode(shown), body)),
            shown.heatMap && heatMap(shown.heatMap),
        );
    }

    return {
        node,
        async update() {
            await load(state.scope());
            if (table) show(table);
        },
    };
}
