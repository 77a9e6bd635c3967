// The timeline with its companions. While a zoom waits for finer data, the last tiles are scaled.
/** @import { App, Page } from "../data/types.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Cell } from "./side_panel.js" */
import { clamp, element, oncePerFrame, setAttributes } from "../core/dom.js";
import { quantity } from "../core/format.js";
import { showFailure } from "../core/loader.js";
import { state } from "../core/state.js";
import { functionName, notice, split, tooltip } from "../core/widgets.js";
import { IDLE } from "../data/tile.js";
import { AXIS_HEIGHT, Chart } from "./chart.js";
import { Coloring } from "./coloring.js";
import { DepthView } from "./depth_view.js";
import { Feed } from "./feed.js";
import { addPointerGestures, navigationKeys } from "./gestures.js";
import { GUTTER, Lanes } from "./lanes.js";
import { MemoryChart } from "./memory_chart.js";
import { sidePanel } from "./side_panel.js";
import { timeWindow } from "./time_window.js";
import { toolbar } from "./toolbar.js";
import { Viewport } from "./viewport.js";
import { othersAt, WindowSummary } from "./window_summary.js";

const MAX_TILE_WIDTH = 4096;
const MAX_TILE_ROWS = 2048;
const SKETCH_ROWS = 32; // These come first, since all rows may take seconds from a disk.
const SETTLE_MS = 90; // The window is summed up once it has stood still for so long.
const MAX_READINGS = 6;

class TimelinePage {
    /** @type {Picture?} */
    #bandPicture = null;
    #summed = /** @type {unknown[]} */ ([]);
    #settleTimer = 0;
    #tileWidth = 0;
    #hovering = false;
    #threadName = element("span", "muted");
    #side;
    #drawFrame = oncePerFrame(() => {
        if (this.viewport.step()) this.#drawFrame();
        for (const lanes of [this.chart, this.band, this.memory, this.depthView]) lanes?.draw();
    });

    /** @param {App} app */
    constructor(app) {
        const { source, run } = app;
        this.run = run;
        this.#side = sidePanel(source);
        this.live = source.live;
        this.viewport = new Viewport(run.duration);
        this.overview = new Feed(source, () => this.update());
        this.detail = new Feed(source, () => this.update());
        this.thread = new Feed(source, () => this.update());
        this.chart = new Chart(this.viewport, () => this.update());
        this.depthView = new DepthView(this.viewport);
        this.memory = run.resident.length ? new MemoryChart(this.viewport, run.resident) : null;
        this.band = new Lanes(
            this.viewport,
            { class: "band", role: "img", "aria-label": "How many threads have each colour" },
            () => this.#paintBand(),
        );
        this.toolbar = toolbar(app, this.viewport, () => this.#depthAtCursor());

        const depthHeading = element("h3", {}, "Depth view", this.#threadName);
        const main = element(
            "div",
            "main timeline",
            this.chart.node,
            this.band.node,
            this.memory?.node,
            depthHeading,
            this.depthView.node,
        );
        this.content = element("div", "content", split(main, this.#side.node));
        this.node = element("div", "page", this.toolbar.node, this.content);
        const navigate = navigationKeys(this.chart);
        /** @param {KeyboardEvent} event */
        this.keys = (event) => {
            this.#leave();
            navigate(event);
            this.toolbar.keys(event);
        };
        this.#listen(main);
    }

    /** @param {HTMLElement} main */
    #listen(main) {
        const { chart, band, depthView } = this;
        addPointerGestures(chart, chart);
        addPointerGestures(band, null);
        addPointerGestures(depthView, null);
        if (this.memory) this.#listenToMemory(this.memory);
        main.addEventListener("wheel", tooltip.hide, { passive: true });
        setAttributes(chart.node, {
            onmousemove: (event) => this.#hover(event),
            onmouseleave: () => this.#leave(),
        });
        setAttributes(depthView.node, {
            onmouseleave: tooltip.hide,
            onmousemove(event) {
                const callee = !event.buttons && depthView.functionAt(depthView.pointOf(event));
                if (callee)
                    tooltip.show(
                        event,
                        functionName(callee),
                        element("div", "muted", callee.module),
                    );
                else tooltip.hide();
            },
        });
    }

    /** @param {MemoryChart} memory */
    #listenToMemory(memory) {
        addPointerGestures(memory, null);
        setAttributes(memory.node, {
            onmouseleave: tooltip.hide,
            onmousemove(event) {
                const rows = memory
                    .readingsAt(memory.timeAt(memory.pointOf(event).x))
                    .slice(0, MAX_READINGS)
                    .map(({ name, bytes }) =>
                        element("div", {}, `${name}: ${quantity(bytes, "bytes")}`),
                    );
                if (rows.length && !event.buttons) tooltip.show(event, rows);
                else tooltip.hide();
            },
        });
    }

    update() {
        if (this.node.dataset.shown !== "true") return;
        const { viewport, chart } = this;
        this.#fetch();
        const tiles = [this.overview.tile, this.detail.tile].filter((tile) => tile !== null);
        const failure = this.overview.failure ?? this.detail.failure;
        this.content.ariaBusy = String(!tiles.length && !failure);
        showFailure(this.content, failure);
        if (tiles.length)
            setAttributes(chart.node, { "--lines": tiles[0].lines, "--axis": `${AXIS_HEIGHT}px` });
        chart.window = timeWindow(this.run);
        viewport.aim();
        chart.layers = tiles
            .filter((tile) => tile.rows)
            .map((tile) => Coloring.of(tile, this.run.activities));
        const seeks = state.get("within") && !state.get("cursor");
        const stretch = seeks && chart.layers[0]?.longestStretch(viewport.times);
        if (stretch) return viewport.point(stretch);
        this.toolbar.update(tiles.at(-1) ?? null);
        this.#showThread();
        // Other threads must not be shown with the figures of these, even for a moment.
        if (!tiles.length) this.#sumUp();
        if (!this.#hovering && !viewport.shownTimes.moving) this.#showStack();
        clearTimeout(this.#settleTimer);
        this.#settleTimer = setTimeout(() => {
            this.#sumUp();
            if (!this.#hovering) this.#showStack();
        }, SETTLE_MS);
        this.#drawFrame();
    }

    #fetch() {
        const { viewport, chart } = this;
        // The chart has no size before it is laid out, nor while a failure stands in its place.
        if (chart.width) this.#tileWidth = Math.min(MAX_TILE_WIDTH, chart.plotWidth);
        const width = this.#tileWidth;
        if (!width) return;
        // The chart's height follows the number of lines, so the overview must not follow that.
        const hasMore = (this.overview.tile?.lines ?? 0) > SKETCH_ROWS;
        const overviewRows = hasMore ? clamp(innerHeight >> 1, 1, MAX_TILE_ROWS) : SKETCH_ROWS;
        this.overview.want({ width, rows: overviewRows });
        const lineCount = this.overview.tile?.lines;
        if (this.overview.tile?.present) viewport.setLines(this.overview.tile.present);
        if (!lineCount || !this.live) {
            this.detail.want(null);
            this.thread.want(null);
            return;
        }
        const [[from, to], [low, high]] = [viewport.times, viewport.lines];
        const [first, count] = [
            Math.floor(low),
            Math.min(lineCount, Math.ceil(high)) - Math.floor(low),
        ];
        const zoomed = to - from < this.run.duration || count < lineCount;
        const rows = Math.min(MAX_TILE_ROWS, chart.plotHeight);
        this.detail.want(zoomed ? { from, to, first, count, width, rows } : null);
        this.thread.want({ from, to, first: viewport.cursor.line, count: 1, width, rows: 1 });
    }

    #showThread() {
        const { line } = this.viewport.cursor;
        const tile =
            [this.thread.tile, this.overview.tile].find((each) => each && each.rowOf(line) >= 0) ??
            null;
        const row = tile?.rowOf(line) ?? -1;
        this.depthView.show(tile, row);
        this.#threadName.textContent = tile?.labels[row] ?? "";
    }

    /** From the finest tile that has all that is in sight. */
    #sumUp() {
        const { times, lines } = this.viewport;
        const coloring = this.chart.layers.findLast(
            ({ tile }) =>
                tile.covers(times[0], times[1]) &&
                tile.first <= lines[0] &&
                lines[1] <= tile.first + tile.count,
        );
        // Blame reads every record, so the picture must not have to wait behind it.
        this.#side.showBlame(coloring ? times : null);
        const key = [coloring, ...times, ...lines, !this.chart.window];
        if (key.every((part, i) => part === this.#summed[i])) return;
        this.#summed = key;
        const summary = coloring ? new WindowSummary(coloring, times, lines) : null;
        this.#bandPicture = summary?.band() ?? null;
        this.#side.showTotals(summary, !!this.chart.window);
        this.band.redraw();
    }

    #paintBand() {
        const { band } = this;
        band.gutterLabel("all in view", band.height / 2, "muted");
        band.inPlot(0, () => {
            this.#bandPicture?.draw(band, band.xOf, 0, band.height / this.#bandPicture.rows);
            band.paintCursor();
        });
    }

    /**
     * From the last of the layers that covers the place.
     * @param {Coloring[]} layers
     * @param {{line: number, time: number}} place
     * @returns {Cell?}
     */
    #cellAt(layers, { line, time }) {
        const cells = layers.map((coloring) => ({
            coloring,
            row: coloring.tile.rowOf(line),
            column: coloring.tile.columnOf(time),
        }));
        const cell = cells.findLast(
            ({ coloring, row, column }) => row >= 0 && column >= 0 && column < coloring.tile.width,
        );
        return cell ?? null;
    }

    #cursorCell() {
        const { tile } = this.thread;
        const own = tile?.rows ? [Coloring.of(tile, this.run.activities)] : [];
        return this.#cellAt([...this.chart.layers, ...own], this.viewport.cursor);
    }

    #depthAtCursor() {
        const cell = this.#cursorCell();
        if (!cell) return 1;
        const { tile, shown } = cell.coloring;
        return Math.max(1, tile.depths[shown[tile.cells[cell.row * tile.width + cell.column]]] - 1);
    }

    #leave() {
        this.#hovering = false;
        tooltip.hide();
        this.#showStack();
    }

    #showStack() {
        this.#side.showStack(this.#cursorCell(), true);
        this.#showOthers(this.viewport.cursor);
    }

    /** @param {{line: number, time: number}} place */
    #showOthers(place) {
        const cell = this.#cellAt(
            this.chart.layers.filter(({ tile }) => tile.count === tile.lines),
            place,
        );
        this.#side.showOthers(cell ? othersAt(cell.coloring, cell.row, cell.column) : []);
    }

    /** @param {MouseEvent} event */
    #hover(event) {
        const { chart } = this;
        const { x, y } = chart.pointOf(event);
        const place = { line: Math.floor(chart.lineAt(y)), time: chart.timeAt(x) };
        const cell =
            !event.buttons && x >= GUTTER && y >= AXIS_HEIGHT && this.#cellAt(chart.layers, place);
        if (!cell) return this.#leave();
        this.#hovering = true;
        this.#side.showStack(cell, false);
        this.#showOthers(place);

        const { coloring, row, column } = cell;
        const { tile, picture, shown } = coloring;
        const node = tile.cells[row * tile.width + column];
        if (picture.keys[row * tile.width + column] === IDLE) return tooltip.hide();
        tooltip.show(
            event,
            functionName(tile.functionOf(shown[node])),
            element(
                "div",
                "muted",
                `${tile.labels[row]} · ${this.run.activities[tile.activities[node]]}`,
            ),
        );
    }
}

/**
 * @param {App} app
 * @returns {Page}
 */
export function timelinePage(app) {
    if (app.run.duration) return new TimelinePage(app);
    return { node: element("div", "page", explainAbsence(app.run)), update() {} };
}

/** @param {App["run"]} run Without a timeline. */
function explainAbsence({ tracesUnreadable, idle }) {
    if (tracesUnreadable)
        return notice("The file trace.db cannot be read. Copy it again, or run hpcmerge again.");
    const [lack, command] = idle
        ? ["Every thread was idle in the traces", "hpcrun -e REALTIME"]
        : ["This run has no traces", "hpcrun -t"];
    return notice(`${lack}. Measure with `, element("code", {}, command), " for a timeline.");
}
