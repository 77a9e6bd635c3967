// Zooms and pans with the mouse, a touch pad and the keyboard.
/** @import { Lanes } from "./lanes.js" */
/** @import { Chart } from "./chart.js" */
import { setAttributes } from "../core/dom.js";
import { keymap } from "../core/keys.js";
import { GUTTER } from "./lanes.js";

const ZOOM_PER_PIXEL = 0.0028;
const KEY_ZOOM = 0.6;
const KEY_PAN = 0.25;
const CLICK_SLACK = 4;

/**
 * @param {Lanes} lanes
 * @param {Chart?} chart The same canvas, if its rows are the timeline's lines.
 * @param {WheelEvent} event
 */
function wheel(lanes, chart, event) {
    event.preventDefault();
    const { viewport } = lanes;
    const { x, y } = lanes.pointOf(event);
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const distance = pixels * (sideways ? event.deltaX : event.deltaY);
    // A pinch arrives as a slow wheel with Ctrl held.
    const factor = Math.exp(distance * ZOOM_PER_PIXEL * (event.ctrlKey ? 3 : 1));
    if (chart && (event.shiftKey || x < GUTTER)) viewport.zoomLines(factor, chart.lineAt(y));
    else if (sideways) viewport.pan(distance / lanes.plotWidth);
    else viewport.zoomTimes(factor, lanes.timeAt(Math.max(GUTTER, x)));
}

/**
 * Follows one press of a button: a click places the cursor, a drag pans or draws a box.
 * @param {Lanes} lanes
 * @param {Chart?} chart
 * @param {PointerEvent} press
 */
function follow(lanes, chart, press) {
    if (press.button !== 0) return;
    const { viewport, node } = lanes;
    const { times, lines } = viewport;
    const start = lanes.pointOf(press);
    const boxed = press.shiftKey ? chart : null;
    const done = new AbortController();
    let dragged = false;

    /** @param {PointerEvent} event */
    function move(event) {
        const point = lanes.pointOf(event);
        dragged ||= Math.hypot(point.x - start.x, point.y - start.y) > CLICK_SLACK;
        if (!dragged) return;
        if (boxed) {
            boxed.box = [start, point];
            boxed.redraw();
            return;
        }
        const later = lanes.timeAt(start.x) - lanes.timeAt(point.x);
        const lower = chart ? (start.y - point.y) / chart.lineHeight : 0;
        viewport.show(
            { times: times.map((t) => t + later), lines: lines.map((l) => l + lower) },
            true,
        );
    }

    function release() {
        done.abort();
        if (boxed?.box) zoomToBox(boxed, boxed.box);
        if (dragged) return;
        const time = start.x < GUTTER ? viewport.cursor.time : lanes.timeAt(start.x);
        viewport.point({ line: chart ? chart.lineAt(start.y) : viewport.cursor.line, time });
    }

    node.setPointerCapture(press.pointerId);
    node.addEventListener("pointermove", move, done);
    node.addEventListener("lostpointercapture", release, done);
}

/**
 * @param {Chart} chart
 * @param {{x: number, y: number}[]} corners
 */
function zoomToBox(chart, corners) {
    const times = corners.map(({ x }) => chart.timeAt(x)).sort((a, b) => a - b);
    const [first, last] = corners.map(({ y }) => chart.lineAt(y)).sort((a, b) => a - b);
    chart.box = null;
    chart.viewport.show({ times, lines: [Math.floor(first), Math.ceil(last)] });
}

/**
 * @param {Lanes} lanes
 * @param {Chart?} chart
 */
export function addPointerGestures(lanes, chart) {
    setAttributes(lanes.node, {
        onwheel: (event) => wheel(lanes, chart, event),
        onpointerdown: (event) => follow(lanes, chart, event),
        ondblclick: () => lanes.viewport.zoomTimes(KEY_ZOOM ** 2),
    });
}

/** @param {Chart} chart */
export function navigationKeys(chart) {
    const { viewport } = chart;
    /** @type {(across: number, down: number) => (event: KeyboardEvent) => void} */
    const nudge = (across, down) => (event) => {
        const { line, time } = viewport.cursor;
        const [from, to] = viewport.times;
        const stride = event.shiftKey ? 10 : 1;
        viewport.point({
            line: line + down * stride * Math.ceil(1 / chart.lineHeight),
            time: time + (across * stride * 4 * (to - from)) / chart.plotWidth,
        });
    };
    return keymap({
        w: () => viewport.zoomTimes(KEY_ZOOM),
        "+": () => viewport.zoomTimes(KEY_ZOOM),
        s: () => viewport.zoomTimes(1 / KEY_ZOOM),
        "-": () => viewport.zoomTimes(1 / KEY_ZOOM),
        W: () => viewport.zoomLines(KEY_ZOOM),
        S: () => viewport.zoomLines(1 / KEY_ZOOM),
        a: () => viewport.pan(-KEY_PAN),
        d: () => viewport.pan(KEY_PAN),
        0: () => viewport.reset(),
        ArrowLeft: nudge(-1, 0),
        ArrowRight: nudge(1, 0),
        ArrowUp: nudge(0, -1),
        ArrowDown: nudge(0, 1),
    });
}
