// Finds functions by name, and steps through the rows that match, costliest first.
/** @import { Row, Tree } from "../data/tree.js" */
import { element } from "../core/dom.js";
import { state } from "../core/state.js";
import { icon, iconButton } from "../core/widgets.js";
import { MAX_MATCHES } from "../data/tree.js";

const TYPING_PAUSE_MS = 150;

export class SearchBox {
    /** @type {Tree?} */
    #tree = null;
    #text = "";
    /** @type {Row[]} */
    #matches = [];
    #index = 0;
    #timer = 0;
    #status = element("span", { class: "muted number", role: "status" });

    /**
     * @param {HTMLElement} results Takes the focus back.
     * @param {(row: Row) => void} select
     */
    constructor(results, select) {
        this.select = select;
        this.input = element("input", {
            type: "search",
            placeholder: "Find a function",
            "aria-label": "Find a function",
            maxlength: 1000,
            spellcheck: false,
            oninput: () => {
                clearTimeout(this.#timer);
                this.#timer = setTimeout(
                    () => state.set({ find: this.input.value.trim() }),
                    TYPING_PAUSE_MS,
                );
            },
            onkeydown: (event) => {
                if (event.key === "Enter") this.#step(event.shiftKey ? -1 : 1);
                if (event.key === "Escape" || event.key === "ArrowDown") results.focus();
            },
        });
        this.node = element(
            "div",
            { class: "field search", role: "search" },
            icon("search"),
            this.input,
            this.#status,
            iconButton("up", "Previous match", () => this.#step(-1)),
            iconButton("down", "Next match", () => this.#step(1)),
        );
    }

    /** @param {number} steps */
    #step(steps) {
        const count = this.#matches.length;
        if (!count) return;
        this.#mark((this.#index + steps + count) % count);
        this.select(this.#matches[this.#index]);
    }

    /** @param {number} index */
    #mark(index) {
        const count = this.#matches.length;
        const position = `${index + 1} of ${count}${count < MAX_MATCHES ? "" : "+"}`;
        this.#index = index;
        this.#status.textContent = count ? position : this.#text && "no match";
    }

    /** @param {Tree} tree */
    async update(tree) {
        const text = state.get("find");
        if (tree === this.#tree && text === this.#text) return;
        const typed = text === this.input.value.trim();
        if (document.activeElement !== this.input) this.input.value = text;
        [this.#tree, this.#text] = [tree, text];
        const found = text ? await tree.search(text) : [];
        if (tree !== this.#tree || text !== this.#text) return;

        // A row in the URL wins over the first match, and a whole name over a part of one.
        const chosen = !typed && state.get("row");
        const best = found.findIndex((row) =>
            chosen ? row.address === chosen : [row.data.name, row.data.stem].includes(text),
        );
        this.#matches = found;
        this.#mark(Math.max(0, best));
        if (!chosen) this.#step(0);
    }
}
