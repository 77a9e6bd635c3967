// Asks hpctraceserver. The addresses are relative, so they carry the token of the page's own.
/** @import { Source } from "./types.js" */
import { Tile } from "./tile.js";

let underWay = 0;

/** @param {number} change */
function countRequests(change) {
    underWay += change;
    document.body.classList.toggle("busy", underWay > 0);
}

/** @returns {never} */
function unreachable() {
    throw new Error("hpctraceserver does not answer. Is it running, and is the ssh tunnel open?");
}

/**
 * @param {string} database
 * @returns {Source}
 */
export function serverSource(database) {
    /**
     * @param {string} route
     * @param {object} parameters
     */
    async function ask(route, parameters) {
        const given = Object.entries({ database, ...parameters }).filter(([, v]) => v !== "");
        countRequests(1);
        try {
            const reply = await fetch(`api/${route}?${new URLSearchParams(given)}`).catch(
                unreachable,
            );
            if (!reply.ok) throw new Error(await reply.text());
            return await (route === "tile" ? reply.arrayBuffer() : reply.json());
        } finally {
            countRequests(-1);
        }
    }

    return {
        live: true,
        run: () => ask("run", {}),
        check: (scope) => ask("check", scope),
        summary: (scope) => ask("summary", scope),
        rows: (scope, request) => ask("rows", { ...scope, ...request }),
        spread: (scope, view, row) => ask("spread", { ...scope, view, row }),
        files: (scope) => ask("files", scope),
        lines: (scope, file) => ask("lines", { ...scope, file }),
        table: (scope, view) => ask("table", { ...scope, view }),
        text: (file) => ask("text", { file }),
        blame: (request) => ask("blame", request),
        tile: async (request) => new Tile(await ask("tile", request)),
    };
}
