// Call paths as nested boxes, callers above callees, each as wide as its inclusive cost.
/** @import { Row, Tree } from "../data/tree.js" */
import { element, setAttributes } from "../core/dom.js";
import { percent, quantity } from "../core/format.js";
import { Glide } from "../core/glide.js";
import { keymap } from "../core/keys.js";
import { briefName } from "../core/names.js";
import { state } from "../core/state.js";
import { Surface } from "../core/surface.js";
import { tooltip } from "../core/widgets.js";
import { matches } from "../data/tree.js";
import { rowColor, rowName } from "./row_parts.js";

const LEVEL_HEIGHT = 24;
const MIN_BOX_WIDTH = 0.5;
const MIN_SELECTED_WIDTH = 12;

/** @param {Row} row */
function childrenOf(row) {
    return [...row.children.values()].sort((a, b) => a.data.position - b.data.position);
}

export class FlameGraph {
    /** @type {Tree?} */
    #tree = null;
    /** @type {Row?} */
    #selected = null;
    /** @type {Row?} */
    #zoomed = null;
    /** @type {Map<Row, number>} Where each box starts, in the metric's unit; level by level. */
    #starts = new Map();
    #range = new Glide();
    #spoken = element("div", { class: "spoken", role: "status" });

    /** @param {(row: Row) => void} select */
    constructor(select) {
        this.select = select;
        this.keys = this.#keys();
        this.surface = new Surface(
            {
                onmousemove: (event) => this.#hover(event),
                onmouseleave: tooltip.hide,
                onclick: (event) => this.#choose(this.#rowAt(event)),
            },
            (pen) => this.#paint(pen),
        );
        this.node = element(
            "div",
            {
                class: "flame-graph",
                tabindex: 0,
                role: "application",
                "aria-label": "Flame graph. The arrow keys select a frame.",
                "data-primary": "",
                onscroll: this.surface.redraw,
            },
            this.surface.node,
            element("div", "extent", this.#spoken),
        );
    }

    #keys() {
        /** @param {(row: Row) => Row | null | undefined} next */
        const step = (next) => () => {
            const row = this.#selected && next(this.#selected);
            if (row) this.select(row);
        };
        return keymap({
            ArrowUp: step((row) => row.parent),
            ArrowDown: step((row) => childrenOf(row)[0]),
            ArrowLeft: step((row) => row.parent?.children.get(row.data.position - 1)),
            ArrowRight: step((row) => row.parent?.children.get(row.data.position + 1)),
            Enter: () => this.#choose(this.#selected),
            Escape: () => this.reset(),
            0: () => this.reset(),
        });
    }

    /** @param {Tree} tree */
    showTree(tree) {
        [this.#tree, this.#selected, this.#zoomed] = [tree, null, null];
        this.#starts.clear();
    }

    /**
     * Zooms to the row that the URL names.
     * @param {Tree} tree
     */
    async follow(tree) {
        const id = state.get("zoom");
        const row = await tree.find(id);
        if (tree !== this.#tree || id !== state.get("zoom") || row === this.#zoomed) return;
        const isFirst = !this.#zoomed;
        this.#zoomed = row;
        this.#layOut(isFirst);
        if (row.parent) tree.loadWide(row).then(() => this.#layOut(false));
    }

    /**
     * A selection that would be out of sight or too narrow is zoomed to.
     * @param {Row} row
     * @returns {Record<string, string>}
     */
    stateFor(row) {
        const zoomed = this.#zoomed ?? row;
        const inSight = !zoomed.parent || row.path.includes(zoomed);
        const width = (row.data.inclusive / zoomed.data.inclusive) * this.surface.width;
        return inSight && width >= MIN_SELECTED_WIDTH ? {} : { zoom: this.#idOf(row) };
    }

    /** @param {Row} row */
    #idOf(row) {
        return row.parent && this.#tree ? this.#tree.idOf(row) : "";
    }

    /** @param {Row} row */
    showRow(row) {
        this.#selected = row;
        this.#layOut(false);
        const top = row.depth * LEVEL_HEIGHT - this.node.scrollTop;
        if (top < 0 || top + LEVEL_HEIGHT > this.surface.height)
            this.node.scrollTop += top - this.surface.height / 2;
        this.#spoken.textContent = `${row.data.name}, ${percent(row.data.inclusive, this.#tree?.total ?? 0)}`;
    }

    reset() {
        this.#choose(this.#tree?.root ?? null);
    }

    /** @param {Row?} row */
    #choose(row) {
        if (row) state.go({ row: this.#idOf(row), zoom: this.#idOf(row) });
    }

    /** @param {boolean} jump */
    #layOut(jump) {
        if (!this.#tree || !this.#zoomed) return;
        let depth = 0;
        this.#starts = new Map([[this.#tree.root, 0]]);
        for (const [row, start] of this.#starts) {
            let next = start;
            for (const child of childrenOf(row)) {
                this.#starts.set(child, next);
                next += child.data.inclusive;
            }
            depth = row.depth;
        }
        setAttributes(this.node, { "--extent": `${(depth + 2) * LEVEL_HEIGHT}px` });
        const start = this.#starts.get(this.#zoomed) ?? 0;
        this.#range.aim(start, start + (this.#zoomed.data.inclusive || 1), jump);
        this.surface.redraw();
    }

    /** The boxes in sight, cut to the canvas. */
    *#boxes() {
        const { low, high } = this.#range;
        const { scrollTop } = this.node;
        const scale = this.surface.width / (high - low);
        for (const [row, start] of this.#starts) {
            const x = Math.max(0, (start - low) * scale);
            const width =
                Math.min(this.surface.width, (start + row.data.inclusive - low) * scale) - x;
            const y = row.depth * LEVEL_HEIGHT - scrollTop;
            if (y > this.surface.height) return;
            if (width >= MIN_BOX_WIDTH && y > -LEVEL_HEIGHT) yield { row, x, y, width };
        }
    }

    /** @param {CanvasRenderingContext2D} pen */
    #paint(pen) {
        if (this.#range.step()) this.surface.redraw();
        const text = state.get("find");
        const textColor = this.surface.color("text");
        pen.strokeStyle = textColor;
        pen.lineWidth = 2;
        for (const { row, x, y, width } of this.#boxes()) {
            const faded = text ? !matches(row, text) : row.depth < (this.#zoomed?.depth ?? 0);
            pen.globalAlpha = faded ? 0.28 : 1;
            pen.fillStyle = rowColor(row);
            pen.beginPath();
            pen.roundRect(x, y, width > 3 ? width - 1 : width, LEVEL_HEIGHT - 1, width > 8 ? 3 : 0);
            pen.fill();
            pen.globalAlpha = 1;
            const name = row.parent ? briefName(row.data) : "all";
            this.surface.label(
                name,
                x,
                y + LEVEL_HEIGHT / 2 - 1,
                width,
                faded ? textColor : undefined,
            );
            if (row === this.#selected && row.parent)
                pen.strokeRect(x + 1, y + 1, Math.max(1, width - 3), LEVEL_HEIGHT - 3);
        }
    }

    /** @param {MouseEvent} event */
    #rowAt(event) {
        const point = this.surface.pointOf(event);
        for (const { row, x, y, width } of this.#boxes())
            if (point.x >= x && point.x < x + width && point.y >= y && point.y < y + LEVEL_HEIGHT)
                return row;
        return null;
    }

    /** @param {MouseEvent} event */
    #hover(event) {
        const row = this.#rowAt(event);
        this.surface.node.classList.toggle("pointing", !!row);
        if (!row?.parent || !this.#tree) return tooltip.hide();
        const { metric, total } = this.#tree;
        const { inclusive, exclusive, module } = row.data;
        const costs = Object.entries({ inclusive, exclusive }).map(([label, value]) =>
            element(
                "div",
                {},
                element("b", {}, percent(value, total)),
                ` ${label}, ${quantity(value, metric.unit)}`,
            ),
        );
        tooltip.show(event, rowName(row), costs, module && element("div", "muted", module));
    }
}
