// The source files by their cost, and the text of one of them.
/** @import { App, Page, SourceFile, SourceFiles } from "../data/types.js" */
import { clamp, element, setAttributes } from "../core/dom.js";
import { percent } from "../core/format.js";
import { keymap, scrollKeys } from "../core/keys.js";
import { loader } from "../core/loader.js";
import { briefPath, noteFile } from "../core/names.js";
import { state } from "../core/state.js";
import { VirtualList } from "../core/virtual_list.js";
import { bar, icon, notice } from "../core/widgets.js";
import { librariesSwitch, NO_COST } from "./row_parts.js";
import { SourceListing } from "./source_listing.js";

const FILE_HEIGHT = 30;
const NO_LINES = "This profile has no source lines. Compile with -g, and measure again.";

/**
 * @param {App} app
 * @returns {Page}
 */
export function sourcePage({ source }) {
    /** @type {SourceFile[]} */
    let files = [];
    let total = 0;
    let chosen = -1;
    let shown = "";

    /** @param {number} index */
    function choose(index) {
        if (files.length)
            state.set({ file: files[clamp(index, 0, files.length - 1)].path, line: "" });
    }

    /** @param {number} index */
    function fileNode(index) {
        const { path, exclusive, copied } = files[index];
        return element(
            "div",
            {
                class: copied ? "file-row" : "file-row muted",
                id: `file-${index}`,
                role: "option",
                title: copied ? path : `${path} (no copy here)`,
                "aria-selected": index === chosen,
                onclick: () => choose(index),
            },
            icon("file"),
            element("span", "stem", briefPath(path)),
            bar(exclusive / total),
            element("span", "number", percent(exclusive, total)),
        );
    }

    const list = new VirtualList(
        {
            class: "list",
            role: "listbox",
            "aria-label": "Source files, costliest first",
            tabindex: 0,
            "data-primary": "",
        },
        FILE_HEIGHT,
        (first, end) => Array.from({ length: end - first }, (_, i) => fileNode(first + i)),
    );
    const listing = new SourceListing(source);
    const empty = notice();
    const heading = element("div", "heading", "Files by exclusive cost");
    const lack = element("p", "stand-in");
    const columns = element(
        "div",
        "sources",
        element("div", "files", lack, heading, list.node),
        listing.node,
    );
    const content = element("div", "content", columns, empty);
    const toolbar = element("div", "toolbar", librariesSwitch(source, "expand", "", "1"));
    empty.hidden = true;

    const load = loader(content, source.files, (/** @type {SourceFiles} */ loaded) => {
        ({ files, total } = loaded);
        files.forEach(({ path }) => noteFile(path));
        empty.textContent = total ? NO_LINES : NO_COST;
        empty.hidden = files.length > 0;
        const rest = files.reduce((left, { exclusive }) => left - exclusive, total);
        lack.textContent =
            rest > total / 2 ? `${percent(rest, total)} has no source lines. Compile with -g.` : "";
        columns.hidden = !files.length;
        shown = "";
        return showFile();
    });

    const scope = () => state.scope(state.get("expand") ? "" : "hide");

    async function showFile() {
        const path = state.get("file") || (files.find(({ copied }) => copied) ?? files[0])?.path;
        const key = JSON.stringify([path, state.get("line")]);
        if (!path || key === shown || node.dataset.shown !== "true") return;
        shown = key;
        chosen = files.findIndex((file) => file.path === path);
        list.show(files.length);
        list.scrollTo(Math.max(0, chosen), false);
        setAttributes(list.node, {
            "aria-activedescendant": chosen < 0 ? undefined : `file-${chosen}`,
        });
        await listing.show(scope(), path, Number(state.get("line")) || 0);
    }

    const node = element("div", "page", toolbar, content);
    return {
        node,
        keys: keymap({
            ...scrollKeys(listing.list.node),
            ArrowDown: () => choose(chosen + 1),
            ArrowUp: () => choose(chosen - 1),
        }),
        async update() {
            if (await load(scope())) await showFile();
        },
    };
}
