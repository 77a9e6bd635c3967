// Answers from the data that `hpcreport --format html` put into the page.
/** @import { LineCosts, Listing, PlainTable, Run, Scope, Source, SourceFiles, Summary } from "./types.js" */
import { Tile } from "./tile.js";

/**
 * @typedef {object} Snapshot
 * @property {Run} run
 * @property {Record<string, string[]>} texts
 * @property {{summary: Summary, views: Record<string, Listing>, files: SourceFiles,
 *             lines: Record<string, LineCosts>, tables: Record<string, PlainTable>}[]} profiles
 *     One for each of the run's metrics.
 */

/** @param {string} id Of an element that holds deflated bytes in base 64. */
function unpack(id) {
    const packed = atob(document.getElementById(id)?.textContent ?? "");
    const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 */
function lookUp(record, key) {
    return Object.hasOwn(record, key) ? record[key] : null;
}

/** @returns {Promise<Source>} */
export async function snapshotSource() {
    /** @type {Snapshot} */
    const { run, texts, profiles } = await unpack("snapshot").json();
    const tile = run.duration ? new Tile(await unpack("tile").arrayBuffer()) : null;
    /** @param {Scope} scope */
    const profile = (scope) =>
        profiles[run.metrics.findIndex(({ name }) => name === scope.metric)] ?? profiles[0];

    return {
        live: false,
        can: () => false,
        run: async () => run,
        summary: async (scope) => profile(scope).summary,
        rows: async (scope, request) => profile(scope).views[request.view],
        spread: async () => null,
        files: async (scope) => profile(scope).files,
        lines: async (scope, file) => lookUp(profile(scope).lines, file),
        table: async (scope, view) => profile(scope).tables[view],
        text: async (file) => lookUp(texts, file),
        blame: async () => run.blame,
        tile: async () => tile ?? Promise.reject(new Error("This page holds no timeline.")),
    };
}
