// The top-down, bottom-up and flat tables.
/** @import { App, Page } from "../data/types.js" */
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

/**
 * @param {App} app
 * @param {"top-down" | "bottom-up" | "flat"} name
 * @returns {Page}
 */
export function tablePage(app, name) {
    const table = new Table(name, (row) => explorer.select(row));
    const grouping = segmented("Group by", GROUPINGS, (by) => state.go({ by, row: "" }));
    const collapse = iconButton("collapse", "Close all rows (x)", () => table.collapseAll());
    /** @type {Explorer} */
    const explorer = new Explorer(
        app,
        table,
        name === "flat" ? [collapse, grouping.node] : [collapse],
    );

    return {
        node: explorer.node,
        keys: explorer.keys,
        sourcePlace: () => explorer.sourcePlace(),
        update() {
            const [by] = GROUPINGS.find(([view]) => view === state.get("by")) ?? GROUPINGS[0];
            grouping.show(by);
            table.update();
            explorer.update(name === "flat" ? by : name);
        },
    };
}
