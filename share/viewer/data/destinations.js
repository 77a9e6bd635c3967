// The states that links lead to. The summary charges libraries to their callers, so the tables and
// the source must do the same if they are to show its numbers.
/** @import { Changes } from "../core/state.js" */
/** @import { Run } from "./types.js" */
import { state } from "../core/state.js";

/**
 * @param {string} file
 * @param {number?} line
 * @returns {Changes}
 */
export function toLine(file, line) {
    return { view: "source", file, line: line ?? "", expand: "" };
}

/**
 * @param {number} context
 * @returns {Changes}
 */
export function toContext(context) {
    return { view: "top-down", row: context, libraries: "hide" };
}

/**
 * A row of a table's first level. Tree.find reads this form of id.
 * @param {"bottom-up" | "loops" | "modules"} table
 * @param {string} name
 * @param {{file?: string?, line?: number?, owner?: string?}} [where] The owner holds a loop.
 * @returns {Changes}
 */
export function toRow(table, name, { file, line, owner } = {}) {
    /** @type {Changes} */
    const page = table === "bottom-up" ? { view: table } : { view: "flat", by: table };
    return {
        ...page,
        row: JSON.stringify([name, file ?? "", line ?? 0, owner ?? ""]),
        libraries: "hide",
    };
}

/**
 * Each thread's work and waiting, where there are several.
 * @param {Run} run
 * @returns {Changes}
 */
export function toThreads({ tables }) {
    return { view: tables.some(({ name }) => name === "ranks") ? "ranks" : "top-down" };
}

/**
 * The timeline, with all else faded, and the cursor on the function's longest stretch.
 * @param {string} name Or "" for the timeline as it is.
 * @returns {Changes}
 */
export function toMoments(name) {
    return { view: "timeline", within: name, cursor: "", t: state.get("time"), lines: "" };
}
