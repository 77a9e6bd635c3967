// The rows of one view that have been fetched so far.
/** @import { Listing, RowData, RowsRequest, Scope, Source } from "./types.js" */
import { baseName, noteFile, noteFunction } from "../core/names.js";

export const MAX_MATCHES = 200;
const PAGE_ROWS = 1000;
const MAX_ID_LEVELS = 2000; // More would not fit a request.

/** @param {string} id Those from destinations.js name their row. */
export const isName = (id) => id.startsWith("[");

/**
 * A program is often started by a link that lacks its version, as python3 is.
 * @param {string} path
 * @param {string} name
 */
const isProgram = (path, name) => `${baseName(path)}.`.startsWith(`${name}.`);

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

    /** Where it is in this scope, for requests. */
    get address() {
        return this.path.map((row) => row.data.position).join(".");
    }

    get isFrame() {
        return this.data.kind === "function" || this.data.kind === "inlined";
    }

    get lacksChildren() {
        return this.children.size !== (this.data.count ?? 0);
    }

    /** The first position whose child has not been fetched. */
    get firstMissing() {
        let position = 0;
        while (this.children.has(position)) position++;
        return position;
    }
}

export class Tree {
    /** @type {Map<string, Promise<Row>>} By id. */
    #found = new Map();

    /**
     * @param {Source} source
     * @param {Scope} scope
     * @param {string} view
     */
    static async load(source, scope, view) {
        const open = view === "calls" ? "wide" : "children";
        return new Tree(source, scope, view, await source.rows(scope, { view, open }));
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
        /** Its rows are call paths, whereas the others gather their rows from all paths. */
        this.isByPath = view === "top-down" || view === "calls";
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
            const callee = row.isFrame ? data : data.owner;
            if (callee) noteFunction(callee);
            [data.file, data.callFile, data.kind === "module" ? data.name : null].forEach(noteFile);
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

    /** @param {Row} row */
    async loadAll(row) {
        for (let before = -1; row.lacksChildren && row.children.size > before;) {
            before = row.children.size;
            await this.loadMore(row);
        }
    }

    /**
     * Fetches what is wide enough to be seen when `row` fills a flame graph.
     * @param {Row} row
     */
    loadWide(row) {
        return this.#fetch({ open: "wide", row: row.address });
    }

    /** @param {Row} row */
    holds(row) {
        return (row.path[0]?.parent ?? row) === this.root;
    }

    /**
     * What finds the row again, in any scope.
     * @param {Row} row
     */
    idOf(row) {
        const rows = this.isByPath ? [row] : row.path.slice(0, MAX_ID_LEVELS);
        const id = rows.map(({ data }) => data.id).join(".");
        this.#found.set(id, Promise.resolve(row));
        return id;
    }

    /**
     * The row with an id, or the nearest above it, with the siblings of every row on the way.
     * @param {string} id From `idOf` or destinations.js. An old bookmark may hold anything.
     */
    find(id) {
        const found = this.#found.get(id) ?? this.#look(id).catch(() => this.root);
        this.#found.set(id, found);
        return found;
    }

    /** @param {string} id */
    async #look(id) {
        if (!id) return this.root;
        if (isName(id)) return this.#named(JSON.parse(id));
        if (this.source.live) return (await this.#fetch({ open: "id", id }))[0];
        if (this.isByPath) return locate(this.root, Number(id));
        let row = this.root;
        for (const step of id.split(".").map(Number))
            row = [...row.children.values()].find(({ data }) => data.id === step) ?? row;
        return row;
    }

    /** @param {[name: string, file: string, line: number, owner: string]} wanted */
    async #named([name, file, line, owner]) {
        /** @param {Row} row */
        const fits = ({ data }) =>
            (data.name === name || (data.kind === "module" && isProgram(data.name, name))) &&
            (!file || (data.file === file && data.line === line)) &&
            (!owner || data.owner?.name === owner);
        const row = [...this.root.children.values()].find(fits);
        return row ?? (await this.search(name)).find(fits) ?? this.root;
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
        return this.firstRows
            .filter((row) => (this.isByPath ? row.isFrame : row.depth === 1) && matches(row, text))
            .sort((a, b) => b.data.inclusive - a.data.inclusive)
            .slice(0, MAX_MATCHES);
    }
}

/**
 * The deepest row of an exported page that holds a context. A line's row also lists the calls that
 * it makes, so the narrowest of several siblings wins.
 * @param {Row} row
 * @param {number} context
 */
function locate(row, context) {
    for (let above; row !== above;) {
        above = row;
        let least = Infinity;
        for (const child of above.children.values()) {
            for (const [first, count] of child.data.contexts ?? [])
                if (first <= context && context < first + count && count < least)
                    [row, least] = [child, count];
        }
    }
    return row;
}

/**
 * By its full name or the short one that is shown, or that of the function that holds a loop.
 * @param {Row} row
 * @param {string} text
 */
export function matches({ data }, text) {
    const names = [data.name, data.stem, data.owner?.name, data.owner?.stem];
    return names.some((name) => name?.toLowerCase().includes(text.toLowerCase()));
}
