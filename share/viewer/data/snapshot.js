// Answers from the data that `hpcreport --format html` put into the page. That is in parts, each an
// element with deflated bytes in base 64, and a part is unpacked when it is first needed.
/** @import { LineCosts, Listing, PlainTable, Run, Scope, Source, SourceFiles, Summary } from "./types.js" */
import { Tile } from "./tile.js";

/** @typedef {Record<string, PlainTable | string>} Tables A text says why there is no such table. */

/**
 * The part "snapshot". "texts" has the lines of each source file, and "tile" the timeline.
 * @typedef {{run: Run, tables: Tables}} Index Its tables are the same for every metric.
 */

/**
 * @typedef {object} Excerpt
 * @property {Record<string, Listing>} views
 * @property {SourceFiles} files
 * @property {Record<string, LineCosts?>} lines By path; null where they did not fit.
 */

/**
 * The part "profile-N", of the run's metric N. "profile-N-idle" has the members that differ when
 * idle threads count, as "tile-idle" has their lines too.
 * @typedef {{summary: Summary, tables: Tables, withLibraries: Excerpt, withoutLibraries: Excerpt}} Profile
 */

/** @param {string} id */
function has(id) {
    return document.getElementById(id) !== null;
}

/** @param {string} id */
function unpack(id) {
    const packed = atob(document.getElementById(id)?.textContent ?? "");
    const bytes = new Uint8Array(packed.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @template T
 * @param {(part: Response) => Promise<T>} decode
 * @returns {(id: string) => Promise<T>}
 */
function reader(decode) {
    const parts = new Map();
    return (id) => parts.get(id) ?? parts.set(id, decode(unpack(id))).get(id);
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 */
function lookUp(record, key) {
    return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** @returns {Promise<Source>} */
export async function snapshotSource() {
    const read = reader((part) => part.json());
    const readTile = reader(async (part) => new Tile(await part.arrayBuffer()));
    /** @type {Index} */
    const { run, tables } = await read("snapshot");

    /**
     * @param {Scope} scope
     * @returns {Promise<Profile>}
     */
    async function profile({ metric, idle }) {
        const id = `profile-${metric ? run.metrics.findIndex(({ name }) => name === metric) : 0}`;
        if (!has(id)) throw new Error(`This page does not hold the metric ${metric}.`);
        const withIdle = idle === "show" && has(`${id}-idle`) && (await read(`${id}-idle`));
        return { ...(await read(id)), ...withIdle };
    }

    /** @param {Scope} scope */
    async function excerpt(scope) {
        const { withLibraries, withoutLibraries } = await profile(scope);
        return scope.libraries === "hide" ? withoutLibraries : withLibraries;
    }

    return {
        live: false,
        can: (name) => name === "libraries" || (name === "idle" && has("profile-0-idle")),
        run: async () => run,
        summary: async (scope) => (await profile(scope)).summary,
        rows: async (scope, request) => (await excerpt(scope)).views[request.view],
        spread: async () => null,
        files: async (scope) => (await excerpt(scope)).files,
        text: async (file) => lookUp(await read("texts"), file) ?? null,
        blame: async () => run.blame,

        // A library's own file has costs only where libraries are shown.
        async lines(scope, file) {
            const lines = lookUp((await excerpt(scope)).lines, file);
            if (lines !== undefined) return lines;
            return lookUp((await profile(scope)).withLibraries.lines, file) ?? null;
        },

        async table(scope, view) {
            const table = lookUp(tables, view) ?? (await profile(scope)).tables[view];
            if (typeof table === "string") throw new Error(table);
            return table;
        },

        async tile({ idle }) {
            if (!has("tile")) throw new Error("This page holds no timeline.");
            return readTile(idle === "show" && has("tile-idle") ? "tile-idle" : "tile");
        },
    };
}
