// The time that the summary and the tables are limited to.
/** @import { Run } from "../data/types.js" */
import { clamp } from "../core/dom.js";
import { state } from "../core/state.js";

/**
 * In nanoseconds, or null for the whole run. As for hpcreport --time, either end may be left out,
 * or count back from the end of the run.
 * @param {Run} run
 */
export function timeWindow({ duration, window }) {
    const ends = state.get("time").split(":");
    if (ends.length !== 2) return window ?? null;
    const [from, to] = ends.map((text, i) => {
        const time = text ? 1e9 * Number(text) : i * duration;
        return Math.round(clamp(time < 0 ? duration + time : time, 0, duration));
    });
    return from < to ? [from, to] : null;
}
