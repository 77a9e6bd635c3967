// What the tables and the flame graph share: a tree for the scope in the URL, the selected row with
// its details, search and the hot path.
/** @import { App, Scope } from "../data/types.js" */
/** @import { Row } from "../data/tree.js" */
import { element, keymap } from "../core/dom.js";
import { loader } from "../core/loader.js";
import { state } from "../core/state.js";
import { icon, split, stateSwitch } from "../core/widgets.js";
import { Tree } from "../data/tree.js";
import { detailsPanel } from "./details.js";
import { SearchBox } from "./search_box.js";

/**
 * @typedef {object} Display
 * @property {HTMLElement} node
 * @property {(tree: Tree) => unknown} showTree
 * @property {(row: Row) => unknown} showRow
 * @property {(rows: Row[]) => void} [showHotPath]
 */

/** @param {App} app */
function switches({ source }) {
    const libraries =
        "Charge MPI, OpenMP, libc and standard templates to the line that called them";
    if (!source.live) return null;
    return element(
        "div",
        "switches",
        stateSwitch("libraries", "hide", "Hide libraries", libraries),
    );
}

export class Explorer {
    /** @type {Tree?} */
    #tree = null;
    /** @type {Row?} */
    #selected = null;

    /**
     * @param {App} app
     * @param {Display} display
     * @param {HTMLElement[]} tools
     */
    constructor(app, display, tools) {
        const { source } = app;
        this.display = display;
        this.details = detailsPanel(source);
        this.search = new SearchBox(display.node, (row) => this.select(row));
        const follow = () =>
            this.#followHotPath(this.#selected?.data.count ? this.#selected : null);
        const title = "Follow the costliest calls from the selected row (h)";
        const hotPath = element("button", { title, onclick: follow }, icon("flame"), "Hot path");
        const toolbar = element("div", "toolbar", this.search.node, hotPath, tools, switches(app));
        const content = element("div", "content", display.node);
        const main = element(
            "div",
            { class: "main", onkeydown: keymap({ h: follow }) },
            toolbar,
            content,
        );
        this.node = element("div", "page", split(main, this.details.node));
        this.load = loader(
            content,
            (/** @type {Scope} */ scope, /** @type {string} */ view) =>
                Tree.load(source, scope, view),
            (tree) => {
                this.#tree = tree;
                this.#selected = null;
                return display.showTree(tree);
            },
        );
    }

    /** @param {Row} row */
    select(row) {
        this.#show(row);
        if (this.node.dataset.shown === "true") state.set({ row: row.address });
    }

    /** @param {Row} row */
    #show(row) {
        if (row === this.#selected || !this.#tree) return;
        this.#selected = row;
        this.display.showRow(row);
        this.details.show(this.#tree, row);
    }

    /** @param {Row?} start */
    async #followHotPath(start) {
        const tree = this.#tree;
        const end = await tree?.hotPath(start ?? tree.root);
        if (!end || tree !== this.#tree) return;
        this.display.showHotPath?.(end.path.slice(Math.max(0, (start?.depth ?? 0) - 1)));
        this.select(end);
    }

    /** @param {string} view */
    async update(view) {
        await this.load(state.scope(), view);
        const tree = this.#tree;
        if (!tree || this.node.dataset.shown !== "true") return;

        // `hot` and `context` are errands from other pages, which end in a selected row.
        const [hot, context, address] = ["hot", "context", "row"].map(state.get);
        if (hot || context) {
            state.set({ hot: "", context: "" });
            if (hot) await this.#followHotPath(null);
            else this.select(await tree.locate(Number(context)));
        } else if (address !== this.#selected?.address) {
            const row = address ? await tree.reveal(address) : tree.root;
            if (tree === this.#tree && address === state.get("row")) this.select(row);
        }
        this.search.update(tree);
    }
}
