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

/** @type {Record<string, string>} libcommon/analysis/viewer/run_model.c gives functions the same places. */
const ACTIVITY_COLORS = {
    work: "#7ea6dd",
    MPI: WAIT_COLORS[0],
    "OpenMP barriers": WAIT_COLORS[1],
    "OpenMP locks or tasks": WAIT_COLORS[3],
    "the GIL": WAIT_COLORS[3],
    "serial idling": WAIT_COLORS[2],
    "GPU waits": WAIT_COLORS[4],
    locks: WAIT_COLORS[5],
    "thread waits": WAIT_COLORS[6],
};
export const NEUTRAL = "#9aa5b8";
/** For text on any of these colours. */
export const INK = "#0c1322";

/**
 * The first quarter of a palette, whose colours are the most distinct, is used only once.
 * @param {{colorRank?: number, waits?: boolean}} callee
 */
export function functionColor({ colorRank = 0, waits }) {
    const palette = waits ? WAIT_COLORS : WORK_COLORS;
    const reserved = palette.length / 4;
    return palette[colorRank] ?? palette[reserved + ((colorRank - reserved) % (3 * reserved))];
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
