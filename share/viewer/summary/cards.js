// The summary's lists. Each item leads to the view that says more about it.
/** @import { ListName, Metric, Summary, SummaryItem } from "../data/types.js" */
import { element } from "../core/dom.js";
import { briefName, percent, quantity, withoutParameters } from "../core/format.js";
import { state } from "../core/state.js";
import { bar, functionName } from "../core/widgets.js";

/** @param {SummaryItem} item */
function showCallers({ name, function: owner }) {
    // The summary charges libraries to their callers, and so must the table that it leads to.
    state.go({
        view: "bottom-up",
        find: owner ?? name,
        row: "",
        libraries: state.get("expand") ? "" : "hide",
    });
}

/** @param {SummaryItem} item */
function showSource(item) {
    if (item.file) state.go({ view: "source", file: item.file, line: item.line ?? "" });
    else showCallers(item);
}

/** @param {SummaryItem} item */
function showModule({ name }) {
    state.go({ view: "flat", by: "modules", find: name, row: "" });
}

function showHotPath() {
    state.go({ view: "top-down", hot: 1, row: "", find: "" });
}

/** @type {[list: ListName, title: string, hint: string, follow: (item: SummaryItem) => void][]} */
const LISTS = [
    ["variables", "Variables", "", showSource],
    ["allocations", "Allocations", "", showSource],
    ["programs", "Programs", "", showModule],
    ["hot_path", "Hot path", "with all that each frame calls", showHotPath],
    ["functions", "Functions", "", showCallers],
    ["lines", "Lines", "", showSource],
    ["loops", "Loops", "", showSource],
];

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
 * @param {Metric} metric
 * @param {() => void} onclick
 */
function itemButton(item, metric, onclick) {
    const owner = item.function && !item.name.includes(item.function) ? item.function : "";
    const inCallee = item.callee_percent ?? 0;
    const native = item.native_callee ? ` → ${item.native_callee}` : "";
    const more =
        inCallee > item.percent / 4
            ? element("span", "callee", `→ ${item.callee} ${percent(inCallee, 100)}${native}`)
            : element("span", "muted", item.detail ?? item.storage ?? briefName({ name: owner }));
    return element(
        "button",
        { class: "item", title: [item.name, owner].join("\n").trim(), onclick },
        element(
            "span",
            "what",
            functionName({ name: withoutParameters(item.name) }),
            more,
            item.code && element("span", "badge", item.code),
        ),
        element("span", "muted number", quantity(item.value, item.unit ?? metric.unit)),
        bar(item.percent / 100),
        element("b", "number", percent(item.percent, 100)),
        item.text && element("code", {}, item.text.trim()),
    );
}

/**
 * @param {Summary} summary
 * @param {(typeof LISTS)[0]} list
 */
function listCard(summary, [member, title, hint, follow]) {
    const items = summary[member].map((item) =>
        itemButton(item, summary.metric, () => follow(item)),
    );
    return items.length ? [card(title, hint, ...items)] : [];
}

/** @param {Summary} summary */
export function listCards(summary) {
    const sections = summary.sections.flatMap(({ member, title, note, text }) => {
        if (LISTS.some(([known]) => known === member)) return [];
        if (text) return [card(title, "", element("p", {}, text))];
        return listCard(summary, [/** @type {ListName} */ (member), title, note ?? "", showSource]);
    });
    return [...sections, ...LISTS.flatMap((list) => listCard(summary, list))];
}
