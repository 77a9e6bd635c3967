// The top-down, bottom-up and flat tables.
/** @import { App, Page } from "../data/types.js" */
/** @import { Order } from "./table.js" */
import { state } from "../core/state.js";
import { iconButton, segmented } from "../core/widgets.js";
import { Explorer } from "./explorer.js";
import { Table } from "./table.js";

/** @type {[view: string, title: string][]} */
const GROUPINGS = [
    ["functions", "Functions"],
    ["loops", "Loops"],
    ["files", "Files"],
    ["modules", "Modules"],
];
/** @type {Order[]} */
const ORDERS = ["name", "inclusive", "exclusive"];

/**
 * @param {App} app
 * @param {"top-down" | "bottom-up" | "flat"} name
 * @returns {Page}
 */
export function tablePage(app, name) {
    const table = new Table(
        name,
        (row) => explorer.select(row),
        (order) => state.set({ sort: order === table.order ? "" : order }),
    );
    const grouping = segmented("Group by", GROUPINGS, (by) => state.go({ by, row: "" }));
    const collapse = iconButton("collapse", "Close all rows (x)", () => table.collapseAll());

    /** @type {Explorer} */
    const explorer = new Explorer(
        app,
        {
            node: table.node,
            showTree(tree) {
                table.tree = tree;
                table.selected = null;
                table.refresh();
                // A table opens on what most people look for: the hot path, or the costliest row.
                const bare = !["row", "find", "context"].some(state.get);
                if (bare && state.get("view") === name)
                    state.set(name === "top-down" ? { hot: 1 } : { row: 0 });
            },
            showRow: (row) => table.reveal(row),
            showHotPath(rows) {
                table.hotRows = new Set(rows);
                table.refresh();
            },
        },
        name === "flat" ? [collapse, grouping.node] : [collapse],
    );

    return {
        node: explorer.node,
        update() {
            const [by] = GROUPINGS.find(([view]) => view === state.get("by")) ?? GROUPINGS[0];
            const order = ORDERS.find((known) => known === state.get("sort")) ?? "";
            grouping.show(by);
            if (order !== table.order || state.get("find") !== table.searchText) {
                table.order = order;
                table.searchText = state.get("find");
                table.refresh();
            }
            explorer.update(name === "flat" ? by : name);
        },
    };
}
