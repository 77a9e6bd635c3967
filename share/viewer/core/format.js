// Numbers as people read them.
/** @import { Metric } from "../data/types.js" */

/** @type {Record<Metric["unit"], [size: number, suffix: string][]>} */
const SCALES = {
    seconds: [
        [1, " s"],
        [1e-3, " ms"],
        [1e-6, " µs"],
        [1e-9, " ns"],
    ],
    bytes: [
        [2 ** 40, " TiB"],
        [2 ** 30, " GiB"],
        [2 ** 20, " MiB"],
        [2 ** 10, " KiB"],
        [1, " B"],
    ],
    count: [
        [1e12, " T"],
        [1e9, " G"],
        [1e6, " M"],
        [1e3, " k"],
        [1, ""],
    ],
};

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/**
 * Rounds a tie to the even digit, as C does in the findings' sentences and in hpcreport.
 * @param {number} value
 * @param {number} digits
 */
function fixed(value, digits) {
    const text = value.toFixed(digits);
    const isTie = (value * 2 ** (digits + 1)) % 2 === 1;
    return isTie && Number(text.at(-1)) % 2 ? (value - 0.1 ** (digits + 1)).toFixed(digits) : text;
}

/** @param {number} value */
export function whole(value) {
    return grouped.format(Number(fixed(value, 0)));
}

/**
 * @param {number} value
 * @param {Metric["unit"]} unit
 */
export function quantity(value, unit) {
    const [size, suffix] = SCALES[unit].find(([least]) => Math.abs(value) >= least * 0.9995) ??
        SCALES[unit].find(([least]) => least === 1) ?? [1, ""];
    const scaled = value / size;
    const exact = size === 1 && unit !== "seconds" && Number.isInteger(scaled);
    if (exact || !scaled || Math.abs(scaled) >= 99.95) return whole(scaled) + suffix;
    const text = scaled.toPrecision(3);
    return (text.includes("e") ? text : fixed(scaled, text.split(".")[1]?.length ?? 0)) + suffix;
}

const SIZES = new Map(
    [...Object.values(SCALES).flat(), [1e-6, " us"], [60, " min"], [3600, " h"]].map(
        ([size, suffix]) => [suffix, Number(size)],
    ),
);

/**
 * The amount that a text such as "8.63 MiB/s" starts with, or NaN.
 * @param {string} text
 */
export function amountIn(text) {
    const [, digits, suffix] = /^([\d.]+)( \w+)/.exec(text) ?? [];
    return Number(digits) * (SIZES.get(suffix) ?? NaN);
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
    return quantity(nanoseconds / 1e9, "seconds");
}

/**
 * A time in seconds, with the digits that tell it from one `step` later.
 * @param {number} nanoseconds
 * @param {number} step
 */
export function seconds(nanoseconds, step) {
    return (nanoseconds / 1e9).toFixed(
        Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(step) - 1e-9))),
    );
}

/**
 * @param {number} part
 * @param {number} total
 */
export function percent(part, total) {
    const share = total > 0 ? (100 * part) / total : 0;
    return share > 0 && share < 0.05 ? "<0.1%" : `${fixed(share, 1)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}
