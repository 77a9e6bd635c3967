// The cells of a table's row.
/** @import { Row, Tree } from "../data/tree.js" */
import { element } from "../core/dom.js";
import { counted, percent, quantity } from "../core/format.js";
import { briefName, place } from "../core/names.js";
import { bar, icon } from "../core/widgets.js";
import { rowMark, rowName } from "./row_parts.js";

/**
 * @param {number} value
 * @param {Tree} tree
 */
function costCell(value, { metric, total }) {
    return element(
        "div",
        { class: "cost", role: "gridcell" },
        value !== 0 && [
            element("span", "number", quantity(value, metric.unit)),
            bar(value / total),
            element("span", "number muted", percent(value, total)),
        ],
    );
}

/**
 * What tells a row from others of its name.
 * @param {Row} row
 * @param {Tree} tree
 */
function siteOf({ data, isFrame }, { isByPath }) {
    if (data.owner) return briefName(data.owner);
    if (data.callFile) return place(data.callFile, data.callLine);
    return isFrame && !isByPath ? place(data.file, data.line) : "";
}

/**
 * @param {Row} row
 * @param {Tree} tree
 */
export function rowCells(row, tree) {
    const { data } = row;
    return [
        element(
            "div",
            { class: "label", role: "gridcell" },
            element("span", "twisty", !!data.count && icon("chevron")),
            rowMark(row),
            rowName(row),
            data.kind === "inlined" && element("span", "badge", "inlined"),
            data.code && element("span", "badge stem", data.code),
            element("span", "site", siteOf(row, tree)),
        ),
        costCell(data.inclusive, tree),
        costCell(data.exclusive, tree),
        element("div", { class: "module", role: "gridcell", title: data.module }, data.module),
    ];
}

/**
 * Stands for the children of `parent` that have not been fetched.
 * @param {Row} parent
 * @param {Tree} tree
 * @param {() => unknown} onclick
 */
export function restCell(parent, tree, onclick) {
    const missing = (parent.data.count ?? 0) - parent.children.size;
    const text = missing > 0 ? counted(missing, "more row") : "More rows";
    const content = tree.source.live
        ? element("button", { class: "link", tabindex: -1, onclick }, `${text}…`)
        : `${text}, left out of this file`;
    return element("div", { class: "label", role: "gridcell" }, content);
}
