// A function keeps its colour in every view. Waiting is warm and work is cool.

const WORK_COLORS = [
    "#5b9bf8",
    "#35c4a8",
    "#ab8df6",
    "#8ccb5e",
    "#5fcdec",
    "#de9be8",
    "#7f8ff0",
    "#4aa889",
    "#a9c7fb",
    "#c3d66b",
    "#9adfd0",
    "#c9b8fa",
    "#4ba6c9",
    "#b57fd0",
    "#b0dfa0",
    "#8fa9c4",
];
const WAIT_COLORS = [
    "#f78f50",
    "#f26d78",
    "#f5c04e",
    "#f79ab8",
    "#d9824f",
    "#fbb592",
    "#d9a441",
    "#de7396",
];

/** @type {Record<string, string>} */
const ACTIVITY_COLORS = {
    work: "#7ea6dd",
    MPI: WAIT_COLORS[0],
    "OpenMP barriers": WAIT_COLORS[1],
    "serial idling": WAIT_COLORS[2],
};
export const NEUTRAL = "#9aa5b8";
/** For text on any of these colours. */
export const INK = "#0c1322";

const NOTABLE_SHARE = 0.005;
/** @type {Map<string, string>} */
const assigned = new Map();
const used = { work: 0, wait: 0 };

/**
 * The first functions with a notable share get the most distinct colours. The others draw lots for
 * the rest of the palette.
 * @param {{name: string, waits?: boolean}} callee
 * @param {number} [share] Of the profile or the picture.
 */
export function functionColor({ name, waits }, share = 0) {
    let color = assigned.get(name);
    if (!color) {
        const palette = waits ? WAIT_COLORS : WORK_COLORS;
        const reserved = palette.length / 4;
        const lot = [...name].reduce(
            (hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65521,
            0,
        );
        const next = share >= NOTABLE_SHARE ? palette[used[waits ? "wait" : "work"]++] : undefined;
        color = next ?? palette[reserved + (lot % (palette.length - reserved))];
        assigned.set(name, color);
    }
    return color;
}

/** @param {string} activity */
export function activityColor(activity) {
    return ACTIVITY_COLORS[activity] ?? NEUTRAL;
}

/**
 * An opaque pixel of an ImageData, seen as one little-endian word.
 * @param {string} color
 */
export function pixelOf(color) {
    const rgb = parseInt(color.slice(1), 16);
    return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}
