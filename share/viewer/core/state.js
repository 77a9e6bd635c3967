// What the page shows, kept in the URL's fragment so that it can be reloaded and sent on.
/** @import { Scope } from "../data/types.js" */

const WRITE_DELAY_MS = 200; // Browsers limit how often the URL may change.

let values = new URLSearchParams(location.hash.slice(1));
let writeTimer = 0;
/** @type {(() => void)[]} */
const watchers = [];

function fragment() {
    return "#" + values.toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
}

function write() {
    clearTimeout(writeTimer);
    history.replaceState(null, "", fragment());
}

/** @param {Record<string, string | number>} changes */
function apply(changes) {
    for (const [name, value] of Object.entries(changes)) {
        if (value === "") values.delete(name);
        else values.set(name, String(value));
    }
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

    /** @param {Record<string, string | number>} changes An empty string removes a value. */
    set(changes) {
        apply(changes);
        clearTimeout(writeTimer);
        writeTimer = setTimeout(write, WRITE_DELAY_MS);
        state.refresh();
    },

    /**
     * Like `set`, as a step that the Back button undoes.
     * @param {Record<string, string | number>} changes
     */
    go(changes) {
        write();
        apply(changes);
        history.pushState(null, "", fragment());
        state.refresh();
    },

    /** @param {() => void} watcher */
    watch: (watcher) => watchers.push(watcher),

    refresh: () => watchers.forEach((watcher) => watcher()),

    /** @returns {Scope} */
    scope: () => ({
        metric: state.get("metric"),
        ranks: state.get("ranks"),
        threads: state.get("threads"),
        idle: state.get("idle"),
        time: state.get("time"),
        libraries: state.get("libraries"),
        expand: state.get("expand"),
    }),
};

addEventListener("popstate", () => {
    clearTimeout(writeTimer);
    values = new URLSearchParams(location.hash.slice(1));
    state.refresh();
});
