// Fetches tiles one at a time, always for the latest wish, so that a zoom never builds up a queue.
/** @import { Source, TileRequest } from "../data/types.js" */
/** @import { Tile } from "../data/tile.js" */
import { state } from "../core/state.js";

function lineFilter() {
    return { ranks: state.get("ranks"), threads: state.get("threads"), idle: state.get("idle") };
}

export class Feed {
    /** @type {Tile?} */
    tile = null;
    /** @type {Error?} Why there is no tile. */
    failure = null;
    /** @type {TileRequest?} */
    #wanted = null;
    #fetched = "";
    #filter = "";
    #busy = false;

    /**
     * @param {Source} source
     * @param {() => void} onTile
     */
    constructor(source, onTile) {
        this.source = source;
        this.onTile = onTile;
    }

    /** @param {Omit<TileRequest, "ranks" | "threads" | "idle">?} area Null for none. */
    async want(area) {
        const filter = JSON.stringify(lineFilter());
        if (filter !== this.#filter || !area)
            [this.tile, this.failure, this.#fetched] = [null, null, ""];
        this.#filter = filter;
        this.#wanted = area && { ...lineFilter(), ...area };
        if (this.#busy) return;
        this.#busy = true;
        try {
            while (this.#wanted && JSON.stringify(this.#wanted) !== this.#fetched)
                await this.#fetch(this.#wanted);
        } finally {
            this.#busy = false;
        }
    }

    /** @param {TileRequest} request */
    async #fetch(request) {
        this.#fetched = JSON.stringify(request);
        const [result] = await Promise.allSettled([this.source.tile(request)]);
        if (!this.#fetched) return; // Dropped meanwhile.
        [this.tile, this.failure] =
            result.status === "fulfilled" ? [result.value, null] : [null, result.reason];
        this.onTile();
    }
}
