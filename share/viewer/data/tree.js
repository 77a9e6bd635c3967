// The rows of one view that have been fetched so far.
/** @import { Listing, RowData, RowsRequest, Scope, Source } from "./types.js" */

export const MAX_MATCHES = 200;
const PAGE_ROWS = 1000;

export class Row {
    /**
     * @param {RowData} data
     * @param {Row?} parent
     */
    constructor(data, parent) {
        this.data = data;
        this.parent = parent;
        /** @type {number} */
        this.depth = parent ? parent.depth + 1 : 0;
        /** @type {Map<number, Row>} By position. */
        this.children = new Map();
        this.expanded = false;
    }

    /** From the first level down to this row. */
    get path() {
        const rows = [];
        for (let row = /** @type {Row} */ (this); row.parent; row = row.parent) rows.push(row);
        return rows.reverse();
    }

    get address() {
        return this.path.map((row) => row.data.position).join(".");
    }

    get isFrame() {
        return this.data.kind === "function" || this.data.kind === "inlined";
    }

    /** The first position whose child has not been fetched. */
    get firstMissing() {
        let position = 0;
        while (this.children.has(position)) position++;
        return position;
    }
}

export class Tree {
    /**
     * @param {Source} source
     * @param {Scope} scope
     * @param {string} view
     */
    static async load(source, scope, view) {
        return new Tree(source, scope, view, await source.rows(scope, { view, open: "children" }));
    }

    /**
     * @param {Source} source
     * @param {Scope} scope
     * @param {string} view
     * @param {Listing} listing
     */
    constructor(source, scope, view, listing) {
        this.source = source;
        this.scope = scope;
        this.view = view;
        this.metric = listing.metric;
        this.total = listing.total;
        this.root = new Row(listing.rows[0], null);
        /** An exported page has all its rows from the start. */
        this.firstRows = this.#merge(listing);
    }

    /** @param {Listing} listing */
    #merge(listing) {
        const rows = [this.root];
        for (const data of listing.rows.slice(1)) {
            const parent = rows[data.parent];
            const row = parent.children.get(data.position) ?? new Row(data, parent);
            if (data.count !== -1) row.data = data;
            parent.children.set(data.position, row);
            rows.push(row);
        }
        return rows;
    }

    /**
     * Resolves to the rows that were found.
     * @param {Omit<RowsRequest, "view">} request
     */
    async #fetch(request) {
        if (!this.source.live) return [];
        const listing = await this.source.rows(this.scope, { view: this.view, ...request });
        const rows = this.#merge(listing);
        return listing.found.map((index) => rows[index]);
    }

    /** @param {Row} row */
    async loadChildren(row) {
        const count = row.data.count ?? 0;
        if (count < 0 || row.firstMissing < Math.min(count, PAGE_ROWS)) await this.loadMore(row);
    }

    /** @param {Row} row */
    loadMore(row) {
        return this.#fetch({ open: "children", row: row.address, skip: row.firstMissing });
    }

    /**
     * Fetches what is wide enough to be seen when `row` fills a flame graph.
     * @param {Row} row
     */
    loadWide(row) {
        return this.#fetch({ open: "wide", row: row.address });
    }

    /**
     * The row at an address, with the siblings of every row on the way.
     * @param {string} address
     */
    async reveal(address) {
        // An old bookmark may name a row that is not there; it gets as near as is known.
        await this.#fetch({ open: "children", row: address }).catch(() => null);
        let row = this.root;
        for (const position of address ? address.split(".") : [])
            row = row.children.get(Number(position)) ?? row;
        return row;
    }

    /**
     * The end of the hot path that starts at `row`.
     * @param {Row} row
     */
    async hotPath(row) {
        await this.#fetch({ open: "hot", row: row.address });
        for (let next; (next = [...row.children.values()].find((child) => child.data.hot));)
            row = next;
        return row;
    }

    /**
     * Costliest first.
     * @param {string} text
     */
    async search(text) {
        if (this.source.live) return this.#fetch({ open: "search", text });
        const anyDepth = this.view === "top-down" || this.view === "calls";
        return this.firstRows
            .filter((row) => (anyDepth ? row.isFrame : row.depth === 1) && matches(row, text))
            .sort((a, b) => b.data.inclusive - a.data.inclusive)
            .slice(0, MAX_MATCHES);
    }

    /**
     * The row of a frame in the timeline, or the nearest above it.
     * @param {number} context
     */
    async locate(context) {
        if (this.source.live) return (await this.#fetch({ open: "context", context }))[0];

        // An exported page has no contexts, so its rows are matched by the names on their path.
        const tile = await this.source.tile({
            ranks: "",
            threads: "",
            idle: "",
            rows: 1,
            width: 1,
        });
        const path = tile.pathTo(Math.max(0, tile.contexts.indexOf(context)));
        const names = path.map((node) => tile.functionOf(node).name);
        const reached = new Map([[this.root, 0]]);
        let [best, most] = [this.root, 0];
        for (const row of this.firstRows.slice(1)) {
            let count = reached.get(row.parent ?? row);
            if (count === undefined) continue;
            const isOnPath = row.isFrame || row.data.kind === "entry";
            if (isOnPath && row.data.name !== names[count++]) continue;
            reached.set(row, count);
            if (count > most) [best, most] = [row, count];
        }
        return best;
    }
}

/**
 * @param {Row} row
 * @param {string} text
 */
export function matches(row, text) {
    return row.data.name.toLowerCase().includes(text.toLowerCase());
}
