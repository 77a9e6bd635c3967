// How a row is named and marked, wherever it is shown.
/** @import { Row } from "../data/tree.js" */
/** @import { IconName } from "../core/widgets.js" */
import { functionColor, NEUTRAL } from "../core/colors.js";
import { element } from "../core/dom.js";
import { baseName } from "../core/format.js";
import { functionName, icon, swatch } from "../core/widgets.js";

/** @param {Row} row */
export function rowColor(row) {
    return row.isFrame ? functionColor(row.data) : NEUTRAL;
}

/** @param {Row} row Any but the root. */
export function rowMark(row) {
    return row.isFrame ? swatch(rowColor(row)) : icon(/** @type {IconName} */ (row.data.kind));
}

/** @param {Row} row */
export function rowName({ data, isFrame }) {
    if (isFrame) return functionName(data);
    const isPath = data.kind === "file" || data.kind === "module";
    const text = element("span", "stem", isPath ? baseName(data.name) : data.name);
    return element("span", { class: `name ${data.kind}`, title: data.name }, text);
}
