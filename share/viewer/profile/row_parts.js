// What the views of a profile share: how a row is named and marked, and the switch for libraries.
/** @import { Row } from "../data/tree.js" */
/** @import { Source } from "../data/types.js" */
/** @import { IconName } from "../core/widgets.js" */
import { functionColor, NEUTRAL } from "../core/colors.js";
import { element } from "../core/dom.js";
import { briefPath, placeName } from "../core/names.js";
import { functionName, icon, stateSwitch, swatch, unavailable } from "../core/widgets.js";

export const NO_COST =
    "Nothing was recorded in this metric for the ranks, threads and time that are chosen.";

/**
 * @param {Source} source
 * @param {string} name Of the value in the state.
 * @param {[hidden: string, shown: string]} values
 */
export function librariesSwitch(source, name, ...values) {
    const hint = "Charge MPI, OpenMP, libc and standard templates to the line that called them";
    const control = source.can("libraries")
        ? stateSwitch(name, values, "Hide libraries", hint)
        : unavailable("Hide libraries: not in this file", "export it again");
    return element("div", "switches", control);
}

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
    const text = element("span", "stem", isPath ? briefPath(data.name) : placeName(data));
    return element("span", { class: `name ${data.kind}`, title: data.name }, text);
}
