// The part of the timeline that is in sight, and the cursor in it. Both live in the URL.
import { clamp } from "../core/dom.js";
import { seconds } from "../core/format.js";
import { Glide } from "../core/glide.js";
import { state } from "../core/state.js";
import { LineNumbers } from "./line_numbers.js";

const SHORTEST_NS = 10_000;

/**
 * Moves a range into the one from 0 to `limit`, with a length of at least `least`.
 * @param {number[]} range
 * @param {number} least
 * @param {number} limit
 */
function confine([low, high], least, limit) {
    const length = Math.min(limit, Math.max(least, high - low));
    const start = clamp((low + high - length) / 2, 0, limit - length);
    return [start, start + length];
}

/**
 * @param {number[]} range
 * @param {number} factor
 * @param {number} pivot Stays where it is.
 * @param {number} least
 */
function scaled([low, high], factor, pivot, least) {
    const allowed = Math.max(factor, least / (high - low));
    return [low, high].map((edge) => pivot + (edge - pivot) * allowed);
}

export class Viewport {
    lineCount = 1;
    /** What is on the screen now, on its way to `times` and `lines`. */
    shownTimes = new Glide();
    shownLines = new Glide();
    #jump = true;
    #numbers = new LineNumbers("");

    /** @param {number} duration */
    constructor(duration) {
        this.duration = duration;
    }

    get times() {
        const wanted = state.pair("t")?.map((time) => time * 1e9) ?? [0, this.duration];
        return confine(wanted, SHORTEST_NS, this.duration).map(Math.round);
    }

    /** Lines may be partly in sight. */
    get lines() {
        const wanted = state.pair("lines")?.map((number) => this.#numbers.positionOf(number));
        const isAnyShown = wanted && wanted[0] < wanted[1];
        return confine(isAnyShown ? wanted : [0, this.lineCount], 1, this.lineCount);
    }

    get cursor() {
        const [from, to] = this.times;
        const [number, time = (from + to) / 2e9] = state.pair("cursor") ?? [];
        const line = number === undefined ? this.lines[0] : this.#numbers.positionOf(number);
        return { line: clamp(Math.floor(line), 0, this.lineCount - 1), time: time * 1e9 };
    }

    /**
     * @param {{times?: number[], lines?: number[]}} wanted
     * @param {boolean} [jump] For a drag, which must keep up with the pointer.
     */
    show({ times = this.times, lines = this.lines }, jump = false) {
        const [from, to] = confine(times, SHORTEST_NS, this.duration);
        const [first, last] = confine(lines, 1, this.lineCount);
        const edges = [this.#numbers.numberAt(first), this.#numbers.numberAt(last, true)];
        this.#jump ||= jump;
        state.set({
            t:
                to - from < this.duration
                    ? [from, to].map((t) => seconds(t, (to - from) / 5000)).join(":")
                    : "",
            lines:
                last - first < this.lineCount ? edges.map((edge) => edge.toFixed(3)).join(":") : "",
        });
    }

    reset() {
        state.set({ t: "", lines: "" });
    }

    /**
     * @param {number} factor Below 1 zooms in.
     * @param {number} [pivot] By default the cursor, or the edge nearest to it.
     */
    zoomTimes(factor, pivot = clamp(this.cursor.time, this.times[0], this.times[1])) {
        this.show({ times: scaled(this.times, factor, pivot, SHORTEST_NS) });
    }

    /**
     * @param {number} factor
     * @param {number} [pivot]
     */
    zoomLines(factor, pivot = clamp(this.cursor.line + 0.5, this.lines[0], this.lines[1])) {
        this.show({ lines: scaled(this.lines, factor, pivot, 1) });
    }

    /** @param {number} share Of the time in sight. */
    pan(share) {
        const [from, to] = this.times;
        this.show({ times: [from, to].map((time) => time + share * (to - from)) });
    }

    /**
     * Places the cursor, and pans as far as it takes to see it.
     * @param {{line: number, time: number}} cursor
     */
    point(cursor) {
        const [[from, to], [first, last]] = [this.times, this.lines];
        const line = clamp(Math.floor(cursor.line), 0, this.lineCount - 1);
        const time = clamp(cursor.time, 0, this.duration - 1);
        const [later, lower] = [time - clamp(time, from, to), line - clamp(line, first, last - 1)];
        state.set({
            cursor: `${this.#numbers.numberAt(line)}:${seconds(time, (to - from) / 50000)}`,
        });
        if (later || lower)
            this.show({ times: [from + later, to + later], lines: [first + lower, last + lower] });
    }

    /** @param {string} present As in a tile. */
    setLines(present) {
        if (present === this.#numbers.present) return;
        this.#numbers = new LineNumbers(present);
        this.lineCount = Math.max(1, this.#numbers.numbers.length);
        this.#jump = true;
    }

    /** Call when the state has changed. */
    aim() {
        this.shownTimes.aim(this.times[0], this.times[1], this.#jump);
        this.shownLines.aim(this.lines[0], this.lines[1], this.#jump);
        this.#jump = false;
    }

    /** Call before each frame. Returns whether another is needed. */
    step() {
        return [this.shownTimes.step(), this.shownLines.step()].includes(true);
    }
}
