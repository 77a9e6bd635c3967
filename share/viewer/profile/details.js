// The side panel about the selected row: its costs, their spread over the run, when it ran, and
// its source.
/** @import { App, Source } from "../data/types.js" */
/** @import { Row, Tree } from "../data/tree.js" */
import { element, fill } from "../core/dom.js";
import { percent, quantity } from "../core/format.js";
import { loader } from "../core/loader.js";
import { briefName, place, placeName } from "../core/names.js";
import { Preview } from "../timeline/preview.js";
import { rowMark } from "./row_parts.js";
import { SourceListing } from "./source_listing.js";
import { spreadChart } from "./spread_chart.js";

/**
 * @param {string} label
 * @param {number} value
 * @param {Tree} tree
 */
function cost(label, value, { metric, total }) {
    const share = element("span", "muted", percent(value, total));
    const amount = element("dd", {}, quantity(value, metric.unit), share);
    return element("div", {}, element("dt", {}, label), amount);
}

/**
 * @param {Tree} tree
 * @param {Row} row
 * @param {SourceListing} listing
 */
function describe(tree, row, listing) {
    const { data, parent } = row;
    /** @type {(text: string, file?: string, line?: number) => HTMLElement | false} */
    const link = (text, file, line = 0) =>
        !!file &&
        element(
            "button",
            { class: "link", title: file, onclick: () => listing.show(tree.scope, file, line) },
            text + place(file, line),
        );
    return [
        element(
            "h2",
            {},
            parent && rowMark(row),
            element(
                "span",
                {},
                parent ? (row.isFrame ? data.name : placeName(data)) : "The whole profile",
            ),
        ),
        element(
            "p",
            "places",
            data.module && element("span", "badge", data.module),
            link("", data.file, data.line),
            data.code && element("span", "badge", data.code),
            link(
                tree.view === "bottom-up" ? "calls at " : "called at ",
                data.callFile,
                data.callLine,
            ),
        ),
        element(
            "dl",
            "costs",
            cost(parent ? "Inclusive" : tree.metric.name, data.inclusive, tree),
            parent && cost("Exclusive", data.exclusive, tree),
        ),
    ];
}

/**
 * Below a call into code without lines, that is the call.
 * @param {Tree} tree
 * @param {Row} row
 */
export function sourcePlace({ view, isByPath }, row) {
    const path = isByPath ? row.path : [row];
    const { data } = path.findLast((above) => above.data.file || above.data.callFile) ?? row;
    const atCall = !data.file || (view === "bottom-up" && data.callFile);
    const [file, line] = atCall ? [data.callFile, data.callLine] : [data.file, data.line];
    return file ? { file, line: line ?? 0 } : null;
}

/**
 * When the function of a row ran, in each thread.
 * @param {App} app
 */
function moments(app) {
    const preview = new Preview(app);
    const heading = element("h3");
    const node = element("section", "moments", heading, preview.node);
    return {
        node,
        /** @param {Row} row */
        show(row) {
            const callee = row.data.owner ?? row.path.findLast(({ isFrame }) => isFrame)?.data;
            node.hidden = !callee;
            if (!callee) return;
            fill(heading, element("span", "stem", `When ${briefName(callee)} ran`));
            preview.update(callee.name);
        },
    };
}

/** @param {App} app */
export function detailsPanel(app) {
    const { source, run } = app;
    const when = run.duration ? moments(app) : null;
    const about = element("section", "about");
    const spread = spreadChart();
    const listing = new SourceListing(source);
    /** @type {{tree: Tree, row: Row}} */
    let shown;
    const loadSpread = loader(
        spread.node,
        async (/** @type {Parameters<Source["spread"]>} */ ...request) =>
            shown.row.data.spread ?? source.spread(...request),
        (data) => spread.show(data, shown.tree.metric),
    );

    return {
        node: element(
            "aside",
            { class: "side", "aria-label": "Details" },
            about,
            spread.node,
            when?.node,
            listing.node,
        ),
        /**
         * @param {Tree} tree
         * @param {Row} row
         */
        show(tree, row) {
            shown = { tree, row };
            fill(about, describe(tree, row, listing));
            loadSpread(tree.scope, tree.view, row.address);
            listing.node.hidden = !row.parent;
            when?.show(row);
            const { file, line } = sourcePlace(tree, row) ?? { file: "", line: 0 };
            listing.show(tree.scope, file, line);
        },
    };
}
