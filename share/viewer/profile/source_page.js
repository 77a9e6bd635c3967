// The source files by their cost, and the text of one of them.
/** @import { App, Page, SourceFile, SourceFiles } from "../data/types.js" */
import { clamp, element, keymap } from "../core/dom.js";
import { baseName, percent } from "../core/format.js";
import { loader } from "../core/loader.js";
import { state } from "../core/state.js";
import { VirtualList } from "../core/virtual_list.js";
import { bar, icon, notice, stateSwitch } from "../core/widgets.js";
import { SourceListing } from "./source_listing.js";

const FILE_HEIGHT = 30;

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
            element("span", "stem", baseName(path)),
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
            onkeydown: keymap({
                ArrowDown: () => choose(chosen + 1),
                ArrowUp: () => choose(chosen - 1),
            }),
        },
        FILE_HEIGHT,
        (first, end) => Array.from({ length: end - first }, (_, i) => fileNode(first + i)),
    );
    const listing = new SourceListing(source);
    const empty = notice("This profile has no source lines. Compile with -g, and measure again.");
    const hint =
        "Show the lines of MPI, OpenMP, libc and templates, instead of charging your calls";
    const heading = element(
        "div",
        "heading",
        "Files by exclusive cost",
        source.live && stateSwitch("expand", "1", "Libraries", hint),
    );
    const columns = element(
        "div",
        "sources",
        element("div", "files", heading, list.node),
        listing.node,
    );
    const node = element("div", "page", columns, empty);
    empty.hidden = true;

    const load = loader(node, source.files, (/** @type {SourceFiles} */ loaded) => {
        ({ files, total } = loaded);
        empty.hidden = files.length > 0;
        columns.hidden = !files.length;
    });

    async function update() {
        await load(state.scope());
        const path = state.get("file") || (files.find(({ copied }) => copied) ?? files[0])?.path;
        const key = JSON.stringify([state.scope(), path, state.get("line")]);
        if (!path || key === shown) return;
        shown = key;
        chosen = files.findIndex((file) => file.path === path);
        list.show(files.length);
        list.scrollTo(Math.max(0, chosen), false);
        list.node.setAttribute("aria-activedescendant", `file-${chosen}`);
        await listing.show(state.scope(), path, Number(state.get("line")) || 0);
    }

    return { node, update };
}
