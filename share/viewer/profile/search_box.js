// Finds functions by name, and steps through the rows that match, costliest first.
/** @import { Row, Tree } from "../data/tree.js" */
import { element } from "../core/dom.js";
import { state } from "../core/state.js";
import { icon, iconButton } from "../core/widgets.js";
import { MAX_MATCHES } from "../data/tree.js";

const TYPING_PAUSE_MS = 150;

export class SearchBox {
    /** @type {{tree: Tree, text: string, matches: Row[]?}?} */
    #search = null;
    /** Of the selected row among the matches, or -1. */
    #index = -1;
    /** Only typing moves the selection. A text that comes with the URL has its row there too. */
    #isTyped = false;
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
                this.#stopTimer();
                this.#timer = setTimeout(() => this.#submit(), TYPING_PAUSE_MS);
            },
            onblur: () => this.#timer && this.#submit(),
            onkeydown: (event) => {
                if (event.key === "Escape") this.input.value = "";
                if (event.key === "Escape" || (event.key === "Enter" && this.#timer))
                    this.#submit();
                else if (event.key === "Enter") this.#step(event.shiftKey ? -1 : 1);
                if (event.key !== "Escape" && event.key !== "ArrowDown") return;
                event.preventDefault();
                results.focus();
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
        addEventListener("popstate", () => {
            this.#stopTimer();
            this.#isTyped = false;
        });
    }

    #stopTimer() {
        clearTimeout(this.#timer);
        this.#timer = 0;
    }

    #submit() {
        const find = this.input.value.trim();
        this.#stopTimer();
        this.#isTyped ||= find !== state.get("find");
        state.set({ find });
    }

    /** @param {number} steps */
    #step(steps) {
        const matches = this.#search?.matches ?? [];
        const from = this.#index < 0 && steps < 0 ? 0 : this.#index;
        if (matches.length) this.select(matches[(from + steps + matches.length) % matches.length]);
    }

    forget() {
        this.#search = null;
        this.#status.textContent = "";
    }

    /**
     * @param {Tree} tree
     * @param {Row?} selected
     */
    async update(tree, selected) {
        const text = state.get("find");
        if (!this.#timer && this.input.value.trim() !== text) this.input.value = text;
        if (tree !== this.#search?.tree || text !== this.#search.text) {
            this.forget();
            const search = (this.#search = { tree, text, matches: /** @type {Row[]?} */ (null) });
            search.matches = text ? await tree.search(text) : [];
            if (search === this.#search) state.refresh();
            return;
        }
        const { matches } = this.#search;
        if (!matches) return;
        const count = `${matches.length}${matches.length < MAX_MATCHES ? "" : "+"}`;
        this.#index = selected ? matches.indexOf(selected) : -1;
        const position = this.#index < 0 ? `${count} found` : `${this.#index + 1} of ${count}`;
        this.#status.textContent = matches.length ? position : text && "no match";
        if (!this.#isTyped) return;
        this.#isTyped = false;
        // A whole name wins over a part of one.
        const whole = matches.find(({ data }) => [data.name, data.stem].includes(text));
        if (matches.length) this.select(whole ?? matches[0]);
    }
}
