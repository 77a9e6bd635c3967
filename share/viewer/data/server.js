// Asks hpctraceserver. The addresses are relative, so they carry the token of the page's own.
/** @import { Source } from "./types.js" */
import { Connection } from "./connection.js";
import { Tile } from "./tile.js";

/**
 * @param {string} database
 * @param {(isSilent: boolean) => void} onSilence
 * @returns {Source}
 */
export function serverSource(database, onSilence) {
    const connection = new Connection(onSilence);

    /**
     * @param {string} route
     * @param {object} parameters
     */
    async function ask(route, parameters) {
        const given = Object.entries({ database, ...parameters }).filter(([, v]) => v !== "");
        const body = await connection.get(`api/${route}?${new URLSearchParams(given)}`);
        return route === "tile" ? body : JSON.parse(new TextDecoder().decode(body));
    }

    return {
        live: true,
        can: () => true,
        run: () => ask("run", {}),
        summary: (scope) => ask("summary", scope),
        rows: (scope, request) => ask("rows", { ...scope, ...request }),
        spread: (scope, view, row) => ask("spread", { ...scope, view, row }),
        files: (scope) => ask("files", scope),
        lines: (scope, file) => ask("lines", { ...scope, file }),
        table: (scope, view, sort = "") => ask("table", { ...scope, view, sort }),
        text: (file) => ask("text", { file }),
        blame: (request) => ask("blame", request),
        tile: async (request) => new Tile(await ask("tile", request)),
    };
}
