// The summary's lists. Each item is a link to the row or line that has the same number.
/** @import { Changes } from "../core/state.js" */
/** @import { App, ListName, Summary, SummaryItem } from "../data/types.js" */
import { element } from "../core/dom.js";
import { percent, quantity } from "../core/format.js";
import { briefName, noteFile, noteFunction, placeName } from "../core/names.js";
import { bar, functionName, link } from "../core/widgets.js";
import { toContext, toLine, toMoments, toRow, toThreads } from "../data/destinations.js";

/** @type {[list: ListName, title: string, hint: string][]} */
const LISTS = [
    ["variables", "Variables", ""],
    ["allocations", "Allocations", ""],
    ["programs", "Programs", ""],
    ["hot_path", "Hot path", "with all that each frame calls"],
    ["functions", "Functions", ""],
    ["lines", "Lines", ""],
    ["loops", "Loops", ""],
];

/**
 * Makes a destination count as the summary did.
 * @param {App} app
 * @param {Changes} destination
 * @param {string} [metric]
 * @returns {Changes}
 */
export function likeSummary({ run }, destination, metric) {
    const isKnown = metric && run.metrics.some(({ name }) => name === metric);
    return {
        ...destination,
        ...(isKnown && { metric: metric === run.metrics[0].name ? "" : metric }),
        ...(run.expanded && { libraries: "", expand: 1 }),
    };
}

/**
 * @param {ListName} list
 * @param {SummaryItem} item
 */
export function destinationOf(list, { name, function: owner, kind, file, line, context }) {
    if (list === "hot_path") return toContext(context ?? 0);
    if (list === "programs") return { ...toRow("modules", name), libraries: "" };
    if (kind === "loop") return toRow("loops", name, { file, line, owner });
    return file && !kind ? toLine(file, line) : toRow("bottom-up", name, { file, line });
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {...Node} content
 */
export function card(title, hint, ...content) {
    const heading = element("h2", {}, title, element("span", "muted", hint));
    return element("section", "card", heading, ...content);
}

/**
 * @param {SummaryItem} item
 * @param {Summary} summary
 * @param {Changes} destination
 */
function itemLink(item, { metric, total }, destination) {
    // The item's own share is rounded already, so its last digit may differ from its row's.
    const share =
        item.metric === metric.name
            ? percent(item.value, total)
            : percent(item.percent || Number.EPSILON, 100);
    const owner = item.function && item.name !== item.function ? item.function : "";
    const inCallee = item.callee_percent ?? 0;
    const native = item.native_callee ? ` → ${item.native_callee}` : "";
    const remark = item.detail ?? item.storage ?? (owner && briefName({ ...item, name: owner }));
    return link(
        destination,
        { class: "item", title: [item.name, owner].join("\n").trim() },
        element(
            "span",
            "what",
            owner ? element("span", "stem", placeName(item)) : functionName(item),
            remark ? element("span", "muted stem", remark) : null,
            inCallee > item.percent / 4 &&
                element("span", "callee", `→ ${item.callee} ${percent(inCallee, 100)}${native}`),
            item.code && element("span", "badge", item.code),
        ),
        element("span", "muted number", quantity(item.value, item.unit ?? metric.unit)),
        bar(item.percent / 100),
        element("b", "number", share),
        item.text && element("code", {}, item.text.trim()),
    );
}

/**
 * @param {App} app
 * @param {Summary} summary
 */
export function listCards(app, summary) {
    /** @type {typeof LISTS} */
    const further = summary.sections
        .filter(({ member, text }) => !text && !LISTS.some(([known]) => known === member))
        .map(({ member, title, note }) => [/** @type {ListName} */ (member), title, note ?? ""]);
    const lists = [...further, ...LISTS].filter(([list]) => summary[list].length);
    for (const item of lists.flatMap(([list]) => summary[list])) {
        noteFile(item.file);
        if (item.function) noteFunction({ ...item, name: item.function });
    }
    return lists.map(([list, title, hint]) => {
        const items = summary[list].map((item) => {
            const destination = likeSummary(app, destinationOf(list, item), item.metric);
            return itemLink(item, summary, destination);
        });
        return card(title, hint, ...items);
    });
}

/**
 * The sections that are one line each.
 * @param {App} app
 * @param {Summary} summary
 */
export function remarksCard({ run }, { sections }) {
    /** @type {Record<string, Changes | false>} By the section's member. */
    const destinations = {
        efficiency: toThreads(run),
        devices: run.duration ? toMoments("") : toThreads(run),
        run: run.duration > 0 && run.resident.length > 0 && toMoments(""),
        work: { view: "flat", by: "loops" },
        python: { view: "flat", by: "modules", libraries: "" },
    };
    const lines = sections
        .filter(({ member, text }) => text && member !== "programs")
        .flatMap(({ member, title, text }) => [
            element("dt", {}, title),
            element("dd", {}, destinations[member] ? link(destinations[member], {}, text) : text),
        ]);
    return lines.length > 0 && element("dl", "card remarks", lines);
}
