// What the tables and the flame graph share: a tree for the scope in the URL, the selected row with
// its details, search and the hot path. The URL names the row by its id, so the selection stays
// with the same code whatever else changes.
/** @import { KeyHandler } from "../core/keys.js" */
/** @import { App, Scope } from "../data/types.js" */
/** @import { Row } from "../data/tree.js" */
import { element } from "../core/dom.js";
import { keymap } from "../core/keys.js";
import { loader } from "../core/loader.js";
import { briefName } from "../core/names.js";
import { state } from "../core/state.js";
import { icon, notice, split } from "../core/widgets.js";
import { isName, Tree } from "../data/tree.js";
import { detailsPanel, sourcePlace } from "./details.js";
import { librariesSwitch, NO_COST } from "./row_parts.js";
import { SearchBox } from "./search_box.js";

/**
 * @typedef {object} Display
 * @property {HTMLElement} node
 * @property {KeyHandler} keys
 * @property {(tree: Tree) => void} showTree
 * @property {(row: Row) => void} showRow
 * @property {(row: Row) => void} [open]
 * @property {(rows: Row[]) => void} [showHotPath]
 * @property {(tree: Tree) => Promise<void>} [follow] Brings in what else of the URL it shows.
 * @property {(row: Row) => Record<string, string>} [stateFor] What it takes to see a row.
 */

export class Explorer {
    /** @type {Tree?} */
    #tree = null;
    /** @type {Row?} */
    #selected = null;
    #empty = notice(NO_COST);
    #remark = element("p", { class: "stand-in", role: "note" });
    /** @type {Map<string, Row["data"]>} The row that each id has stood for. */
    #meant = new Map();

    /**
     * @param {App} app
     * @param {Display} display
     * @param {HTMLElement[]} tools
     */
    constructor(app, display, tools) {
        this.display = display;
        this.details = detailsPanel(app);
        this.details.node.prepend(this.#remark);
        this.search = new SearchBox(display.node, (row) => this.select(row));
        const follow = () =>
            this.#followHotPath(this.#selected?.data.count ? this.#selected : null);
        const title = "Follow the costliest calls from the selected row (h)";
        const hotPath = element("button", { title, onclick: follow }, icon("flame"), "Hot path");
        const libraries = librariesSwitch(app.source, "libraries", "hide", "");
        const toolbar = element("div", "toolbar", this.search.node, hotPath, tools, libraries);
        const main = element("div", "main", display.node, this.#empty);
        this.panes = split(main, this.details.node);
        const content = element("div", "content", this.panes);
        this.node = element("div", "page", toolbar, content);
        this.#empty.hidden = true;
        const ownKeys = keymap({ h: follow });
        /** @type {KeyHandler} */
        this.keys = (event) => [ownKeys, display.keys].forEach((handle) => handle(event));
        this.load = loader(
            content,
            (/** @type {Scope} */ scope, /** @type {string} */ view) => {
                this.#tree = this.#selected = null;
                this.search.forget();
                return Tree.load(app.source, scope, view);
            },
            (tree) => {
                this.#tree = tree;
                display.node.hidden = !tree.total;
                this.#empty.hidden = !display.node.hidden;
                display.showTree(tree);
                return this.#followUrl(tree);
            },
        );
    }

    /** Whether the URL is about this tree. */
    #isCurrent(/** @type {Tree?} */ tree) {
        return tree === this.#tree && this.node.dataset.shown === "true";
    }

    /** @param {Row} row */
    select(row) {
        const tree = this.#tree;
        if (!tree?.holds(row) || !this.#isCurrent(tree)) return;
        this.#show(tree, row);
        state.set({ row: tree.idOf(row), ...this.display.stateFor?.(row) });
    }

    sourcePlace() {
        return this.#tree && this.#selected && sourcePlace(this.#tree, this.#selected);
    }

    /**
     * @param {Tree} tree
     * @param {Row} row
     */
    #show(tree, row) {
        this.panes.ariaBusy = null;
        if (row === this.#selected) return;
        this.#selected = row;
        this.display.showRow(row);
        this.details.show(tree, row);
    }

    /** @param {Row?} start */
    async #followHotPath(start) {
        const [tree, id] = [this.#tree, state.get("row")];
        const end = await tree?.hotPath(start ?? tree.root);
        if (!end || !this.#isCurrent(tree) || id !== state.get("row")) return;
        this.display.showHotPath?.(end.path.slice(Math.max(0, (start?.depth ?? 0) - 1)));
        this.select(end);
    }

    /** @param {Tree} tree */
    async #followUrl(tree) {
        if (!this.#isCurrent(tree)) return;
        const id = state.get("row");
        // A table opens on what most people look for: the hot path, or the costliest row.
        const first = !id && tree.view !== "calls" && tree.root.children.get(0);
        if (first) return tree.view === "top-down" ? this.#followHotPath(null) : this.select(first);
        this.panes.ariaBusy = "true";
        const [row] = await Promise.all([tree.find(id), this.display.follow?.(tree)]);
        if (!this.#isCurrent(tree) || id !== state.get("row")) return;
        // A finding that leads to a function also names its callers.
        if (row !== this.#selected && tree.view === "bottom-up" && isName(id))
            this.display.open?.(row);
        this.#show(tree, row);
        this.#remark.textContent = id && this.#explain(tree, id, row);
    }

    /**
     * Says so if the row only stands in for the one that the id means.
     * @param {Tree} tree
     * @param {string} id
     * @param {Row} row
     */
    #explain(tree, id, row) {
        if (isName(id) ? row.parent : id === tree.idOf(row)) this.#meant.set(id, row.data);
        const meant = this.#meant.get(id);
        if (meant ? meant.name === row.data.name : row.parent) return "";
        const lack = `${meant ? briefName(meant) : "The code"} has no row with these choices.`;
        return row.parent ? `${lack} This is the nearest above it.` : lack;
    }

    /** @param {string} view */
    async update(view) {
        const tree = (await this.load(state.scope(state.get("libraries")), view)) && this.#tree;
        if (!tree) return;
        await this.#followUrl(tree);
        if (this.#isCurrent(tree)) this.search.update(tree, this.#selected);
    }
}
