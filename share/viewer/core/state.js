// What the page shows, kept in the URL's fragment so that it can be reloaded and sent on.
/** @import { Scope } from "../data/types.js" */

/** @typedef {Record<string, string | number>} Changes An empty string removes a value. */

/** What belongs to one view, and means nothing in the next. */
const PLACE = ["row", "zoom", "sort", "find", "file", "line", "mark", "within"];
const NO_PLACE = Object.fromEntries(PLACE.map((name) => [name, ""]));
const WRITE_DELAY_MS = 200; // Browsers limit how often the URL may change.

let values = new URLSearchParams(location.hash.slice(1));
let writeTimer = 0;
/** @type {(() => void)[]} */
const watchers = [];

/** @type {Map<string, Changes>} Where each view was left. */
const places = new Map();

/** @param {URLSearchParams} entries */
function fragment(entries) {
    return "#" + entries.toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
}

function write() {
    clearTimeout(writeTimer);
    history.replaceState(null, "", fragment(values));
}

/** @param {Changes} changes */
function changed(changes) {
    const entries = new URLSearchParams(values);
    for (const [name, value] of Object.entries(changes)) {
        if (value === "") entries.delete(name);
        else entries.set(name, String(value));
    }
    return entries;
}

function rememberPlace() {
    places.set(state.get("view"), Object.fromEntries(PLACE.map((name) => [name, state.get(name)])));
}

export const state = {
    /** @param {string} name */
    get: (name) => values.get(name) ?? "",

    /**
     * Two numbers stored as "A:B", or null.
     * @param {string} name
     */
    pair(name) {
        const numbers = state.get(name).split(":").map(parseFloat);
        return numbers.length === 2 && numbers.every(Number.isFinite) ? numbers : null;
    },

    /** @param {Changes} changes */
    set(changes) {
        values = changed(changes);
        clearTimeout(writeTimer);
        writeTimer = setTimeout(write, WRITE_DELAY_MS);
        state.refresh();
    },

    /**
     * Like `set`, as a step that the Back button undoes.
     * @param {Changes} changes
     */
    go(changes) {
        const next = changed(changes);
        if (fragment(next) === fragment(values)) return;
        write();
        values = next;
        history.pushState(null, "", fragment(values));
        state.refresh();
    },

    /**
     * Like `go`, to a new place in some view.
     * @param {Changes} changes
     */
    visit(changes) {
        rememberPlace();
        state.go({ ...NO_PLACE, ...changes });
    },

    /**
     * Goes to where a view was left.
     * @param {string} view
     */
    resume(view) {
        rememberPlace();
        state.visit({ view, ...places.get(view) });
    },

    /**
     * The address that `visit` would lead to.
     * @param {Changes} changes
     */
    href: (changes) => fragment(changed({ ...NO_PLACE, ...changes })),

    /**
     * Leaves behind all that is about this database.
     * @param {string} database
     */
    openDatabase(database) {
        const others = [...values.keys()].filter((name) => name !== "view" && name !== "theme");
        state.go({ ...Object.fromEntries(others.map((name) => [name, ""])), database });
    },

    /** @param {() => void} watcher */
    watch: (watcher) => watchers.push(watcher),

    refresh: () => watchers.forEach((watcher) => watcher()),

    /**
     * @param {string} libraries Only a view that has a switch for it passes this.
     * @returns {Scope}
     */
    scope: (libraries = "") => ({
        metric: state.get("metric"),
        ranks: state.get("ranks"),
        threads: state.get("threads"),
        idle: state.get("idle"),
        time: state.get("time"),
        libraries,
    }),
};

addEventListener("popstate", () => {
    clearTimeout(writeTimer);
    const theme = state.get("theme"); // It is no step to undo.
    rememberPlace();
    values = new URLSearchParams(location.hash.slice(1));
    if (theme && theme !== state.get("theme")) state.set({ theme });
    else state.refresh();
});
