// The rows of a tree as a table that opens and closes.
/** @import { Row, Tree } from "../data/tree.js" */
import { clamp, element, setAttributes } from "../core/dom.js";
import { keymap } from "../core/keys.js";
import { state } from "../core/state.js";
import { VirtualList } from "../core/virtual_list.js";
import { icon } from "../core/widgets.js";
import { matches } from "../data/tree.js";
import { direction, sortBy, sorting } from "./sorting.js";
import { restCell, rowCells } from "./table_row.js";

const ROW_HEIGHT = 27;
const FULL_INDENT_LEVELS = 14; // In deeper trees the levels move closer together.

/** @typedef {{row: Row, isRest: boolean}} Item The rest stands for children not yet fetched. */

const collator = new Intl.Collator("en", { numeric: true });
/** @type {(a: Row, b: Row) => number} */
const byPosition = (a, b) => a.data.position - b.data.position;
/** @type {Record<string, typeof byPosition>} */
const ORDERS = {
    name: (a, b) => collator.compare(a.data.stem ?? a.data.name, b.data.stem ?? b.data.name),
    inclusive: (a, b) => b.data.inclusive - a.data.inclusive,
    exclusive: (a, b) => b.data.exclusive - a.data.exclusive,
};

/** @type {[order: string, text: string, title: string][]} */
const COLUMNS = [
    ["name", "Name", ""],
    ["inclusive", "Inclusive", "Its own cost and that of all it calls"],
    ["exclusive", "Exclusive", "Its own cost"],
];

export class Table {
    /** @type {Tree?} */
    tree = null;
    /** @type {Row?} */
    selected = null;
    /** @type {Set<Row>} */
    hotRows = new Set();
    searchText = "";
    #sort = "";
    /** @type {Item[]} */
    #items = [];
    /** @type {WeakMap<Row, boolean>} Whether all its children, once asked for, are still to come. */
    #awaited = new WeakMap();
    /** @type {Row?} The selected row, while it cannot be scrolled to for lack of its siblings. */
    #overdue = null;

    /**
     * @param {string} name
     * @param {(row: Row) => void} onSelect
     */
    constructor(name, onSelect) {
        this.name = name;
        this.onSelect = onSelect;
        /** The column by which the rows come sorted. */
        this.usualOrder = name === "top-down" ? "inclusive" : "exclusive";
        this.keys = this.#keys();
        this.list = new VirtualList(
            { class: "list", role: "rowgroup", tabindex: -1 },
            ROW_HEIGHT,
            (first, end) => this.#build(first, end),
        );
        this.headings = COLUMNS.map(([order, text, title]) => {
            const button = element(
                "button",
                { title, onclick: () => sortBy(order, this.usualOrder) },
                text,
                icon("down"),
            );
            return element("div", { role: "columnheader", "data-order": order }, button);
        });
        const module = element("div", { role: "columnheader", class: "module" }, "Module");
        this.node = element(
            "div",
            {
                class: "table",
                role: "treegrid",
                "aria-label": `The ${name} table`,
                tabindex: 0,
                "data-primary": "",
            },
            element("div", { class: "row head", role: "row" }, this.headings, module),
            this.list.node,
        );
    }

    #keys() {
        return keymap({
            ArrowDown: () => this.#move(1),
            ArrowUp: () => this.#move(-1),
            PageDown: () => this.#move(this.list.pageLength),
            PageUp: () => this.#move(-this.list.pageLength),
            Home: () => this.#move(-Infinity),
            End: () => this.#move(Infinity),
            ArrowRight: () => {
                if (this.selected?.expanded) this.#move(1);
                else if (this.selected) this.#toggle(this.selected);
            },
            ArrowLeft: () => {
                if (this.selected?.expanded) this.#toggle(this.selected);
                else if (this.selected?.parent?.parent) this.onSelect(this.selected.parent);
            },
            Enter: () => this.selected && this.#toggle(this.selected),
            x: () => this.collapseAll(),
        });
    }

    /** Follows the order and the search in the URL. */
    update() {
        const [sort, text] = ["sort", "find"].map(state.get);
        if (sort === this.#sort && text === this.searchText) return;
        if (sort !== this.#sort) this.list.node.scrollTop = 0;
        [this.#sort, this.searchText] = [sort, text];
        this.refresh();
    }

    /** @param {Tree} tree */
    showTree(tree) {
        [this.tree, this.selected, this.#overdue] = [tree, null, null];
        this.list.node.scrollTop = 0;
        this.refresh();
    }

    /** @param {Row[]} rows */
    showHotPath(rows) {
        this.hotRows = new Set(rows);
        this.refresh();
    }

    /** Lists the rows again, after any change. */
    refresh() {
        const { column, sign } = sorting(this.usualOrder, this.#sort);
        const isOther = column !== this.usualOrder && Object.hasOwn(ORDERS, column);
        const order = isOther ? ORDERS[column] : byPosition;
        this.#items = [];
        const pending = this.tree ? [{ row: this.tree.root, isRest: false }] : [];
        for (let item; (item = pending.pop());) {
            const { row, isRest } = item;
            if (row.parent || isRest) this.#items.push(item);
            if (isRest || (row.parent && !row.expanded)) continue;
            // In another order than the usual one, a missing row might be the first.
            const isUnsure = row.lacksChildren && (isOther || sign < 0);
            const children = isUnsure && this.#awaitsAll(row) ? [] : [...row.children.values()];
            if (row.lacksChildren && !isUnsure) pending.push({ row, isRest: true });
            for (const child of children.sort((a, b) => sign * order(a, b)).reverse())
                pending.push({ row: child, isRest: false });
            if (isUnsure) pending.push({ row, isRest: true });
        }
        for (const heading of this.headings)
            heading.ariaSort =
                heading.dataset.order === column ? direction(column === "name", sign) : null;
        setAttributes(this.node, { "aria-rowcount": this.#items.length + 1 });
        this.list.show(this.#items.length);
    }

    /** @param {Row} row */
    #awaitsAll(row) {
        if (this.tree?.source.live && !this.#awaited.has(row)) {
            this.#awaited.set(row, true);
            this.tree.loadAll(row).finally(() => {
                this.#awaited.set(row, false);
                if (this.#overdue) this.showRow(this.#overdue);
                else this.refresh();
            });
        }
        return this.#awaited.get(row);
    }

    /**
     * Opens the way to a row, and selects it.
     * @param {Row} row
     */
    showRow(row) {
        const closed = row.path.slice(0, -1).filter((above) => !above.expanded);
        for (const above of closed) above.expanded = true;
        const before = this.#selectedIndex();
        this.selected = row;
        this.refresh();
        const index = this.#selectedIndex();
        this.#overdue = index < 0 && row.parent ? row : null;
        if (index >= 0)
            this.list.scrollTo(index, closed.length > 0 || Math.abs(index - before) > 2);
    }

    /** @param {Row} row */
    open(row) {
        if (!row.expanded) this.#toggle(row);
    }

    collapseAll() {
        for (const { row } of this.#items) row.expanded = false;
        if (this.selected?.parent) this.onSelect(this.selected.path[0]);
        this.refresh();
    }

    #selectedIndex() {
        return this.#items.findIndex(({ row, isRest }) => row === this.selected && !isRest);
    }

    /** @param {number} steps */
    #move(steps) {
        let index = clamp(this.#selectedIndex() + steps, 0, this.#items.length - 1);
        if (this.#items[index]?.isRest && this.tree?.source.live && steps === 1) {
            this.#showMore(this.#items[index].row);
            return;
        }
        const onward = Math.abs(steps) === 1 ? steps : -1;
        while (this.#items[index]?.isRest) index += onward;
        if (this.#items[index]) this.onSelect(this.#items[index].row);
    }

    /** @param {Row} row */
    async #toggle(row) {
        if (!row.data.count || !row.parent) return;
        const opening = !row.expanded;
        if (opening) await this.tree?.loadChildren(row);
        row.expanded = opening;
        if (!opening && this.selected?.path.includes(row)) this.onSelect(row);
        this.refresh();
    }

    /** @param {Row} row */
    async #showMore(row) {
        await this.tree?.loadMore(row);
        this.refresh();
    }

    /**
     * @param {number} first
     * @param {number} end
     */
    #build(first, end) {
        const { tree } = this;
        if (!tree) return [];
        const items = this.#items.slice(first, end);
        const depths = items.map(({ row, isRest }) => row.depth + Number(isRest));
        const outermost = Math.min(...depths);
        const squeeze = Math.min(1, FULL_INDENT_LEVELS / (Math.max(...depths) - outermost));
        this.node.removeAttribute("aria-activedescendant");
        return items.map(({ row, isRest }, i) => {
            const node = isRest
                ? element(
                      "div",
                      "row rest",
                      this.#awaited.get(row)
                          ? element("div", { class: "label", role: "gridcell" }, "Sorting…")
                          : restCell(row, tree, () => this.#showMore(row)),
                  )
                : this.#rowNode(row, tree);
            setAttributes(node, {
                id: `${this.name}-${first + i}`,
                role: "row",
                "aria-rowindex": first + i + 2,
                "aria-level": depths[i],
                "--indent": (depths[i] - outermost) * squeeze,
            });
            if (node.ariaSelected === "true")
                this.node.setAttribute("aria-activedescendant", node.id);
            return node;
        });
    }

    /**
     * @param {Row} row
     * @param {Tree} tree
     */
    #rowNode(row, tree) {
        const found =
            this.searchText && (row.isFrame || !tree.isByPath) && matches(row, this.searchText);
        return element(
            "div",
            {
                class: `row${found ? " found" : ""}${this.hotRows.has(row) ? " hot" : ""}`,
                "aria-selected": row === this.selected,
                "aria-expanded": row.data.count ? row.expanded : undefined,
                // The first click of two replaces the element, so it would see no dblclick.
                onmousedown: (event) => {
                    event.preventDefault();
                    this.node.focus();
                    const onTwisty = event.target.closest(".twisty") && row.data.count;
                    if (!onTwisty) this.onSelect(row);
                    if (onTwisty || event.detail === 2) this.#toggle(row);
                },
            },
            rowCells(row, tree),
        );
    }
}
