// A view that is one plain table, such as the ranks. Its columns come with its rows.
/** @import { App, Page, PlainCell, PlainTable, Run, Scope } from "../data/types.js" */
import { activityColor } from "../core/colors.js";
import { element, fill, setAttributes } from "../core/dom.js";
import { amountIn, quantity } from "../core/format.js";
import { keymap, scrollKeys } from "../core/keys.js";
import { loader } from "../core/loader.js";
import { noteFile, placeName } from "../core/names.js";
import { state } from "../core/state.js";
import { link, swatch } from "../core/widgets.js";
import { toContext, toLine } from "../data/destinations.js";
import { heatMap } from "./heat_map.js";
import { direction, sortBy, sorting } from "./sorting.js";

/**
 * Numbers descend and texts ascend.
 * @param {PlainCell} a
 * @param {PlainCell} b
 */
function byCell(a, b) {
    if (typeof a !== "string" && typeof b !== "string") return (b ?? 0) - (a ?? 0);
    const [left, right] = [`${a ?? ""}`, `${b ?? ""}`];
    return amountIn(left) - amountIn(right) || left.localeCompare(right, "en", { numeric: true });
}

/** @param {PlainTable["columns"]} columns */
function hasBars(columns) {
    return columns.some(({ activity }) => activity);
}

/** @param {PlainTable["columns"][0]} column */
function headingNode({ heading, unit, activity }) {
    if (!heading) return heading === "" && element("td");
    const mark = activity && swatch(activityColor(activity));
    const text = heading.replace(/ \((s|B)\)$/, ""); // Here each cell has its own unit.
    const button = element(
        "button",
        { class: "quiet", onclick: () => sortBy(heading, "") },
        mark,
        text,
    );
    return element("th", unit ? "number" : "", button);
}

/**
 * @param {PlainTable} table
 * @param {PlainCell[]} row
 */
function barNode({ columns, largest }, row) {
    const parts = columns.map(({ activity }, i) => {
        if (!activity || !row[i]) return null;
        const share = Number(row[i]) / largest;
        return element("span", {
            title: activity,
            "--share": share,
            "--color": activityColor(activity),
        });
    });
    return element("td", {}, element("div", "stacked", parts));
}

/**
 * A cell that names code leads to it, and one that names a rank or thread to its profile.
 * @param {App} app
 * @param {string} name
 * @param {PlainTable["links"][0]} [code]
 */
function textNode({ source }, name, code) {
    if (code) {
        const { file, line, context } = code;
        const destination = file ? toLine(file, line) : toContext(context);
        return link(destination, "link", placeName({ name, file, line }));
    }
    const [, ranks = "", threads = ""] = /^(?:rank (\d+))? ?(?:thread (\d+))?$/.exec(name) ?? [];
    const isPeer = (ranks || threads) && source.can("ranks");
    return isPeer ? link({ view: "top-down", ranks, threads }, "link", name) : name;
}

/**
 * @param {App} app
 * @param {PlainTable} table
 */
function rowNodes(app, table) {
    const { columns, rows, links } = table;
    const linked = new Map(links.map((code) => [code.row * columns.length + code.column, code]));
    links.forEach(({ file }) => noteFile(file));
    return rows.map((row, number) => {
        const cells = columns.map(({ heading, unit }, i) => {
            const cell = row[i] ?? "";
            if (heading === null) return null;
            return unit && typeof cell === "number"
                ? element("td", "number", quantity(cell, unit))
                : element(
                      "td",
                      {},
                      textNode(app, String(cell), linked.get(number * columns.length + i)),
                  );
        });
        return element("tr", {}, hasBars(columns) && barNode(table, row), cells);
    });
}

/**
 * The rows that a finding is about: the URL gives their line, or the start of one of their texts.
 * @param {PlainTable} table
 */
function markedRows({ rows, links }) {
    const [mark, file, line] = ["mark", "file", "line"].map(state.get);
    if (!mark)
        return links
            .filter((at) => at.file === file && `${at.line}` === line)
            .map(({ row }) => row);
    return rows.flatMap((row, i) =>
        row.some((cell) => `${cell} `.startsWith(`${mark} `)) ? i : [],
    );
}

/**
 * @param {App} app
 * @param {Run["tables"][0]} about
 * @returns {Page}
 */
export function plainTablePage(app, { name: view, title, help }) {
    const content = element("div", { class: "summary", tabindex: -1, "data-primary": "" });
    const node = element("div", "page scrolls", content);
    const body = element("tbody");
    /** @type {{table: PlainTable, headings: (HTMLElement | false)[], rows: HTMLElement[]}} */
    let shown;
    let arranged = "";

    /** @param {PlainTable} table */
    function show(table) {
        shown = { table, headings: table.columns.map(headingNode), rows: rowNodes(app, table) };
        arranged = "";
        const head = element("tr", {}, hasBars(table.columns) && element("td"), shown.headings);
        fill(
            content,
            element("div", "hero", element("h1", {}, title), element("span", "muted", help)),
            table.notes.map((note) => element("p", "muted", note)),
            table.rows.length > 0 &&
                element(
                    "div",
                    "card wide",
                    element("table", "plain", element("thead", {}, head), body),
                ),
            table.heatMap && heatMap(table.heatMap),
        );
    }

    function arrange() {
        const { table, headings, rows } = shown;
        const { column, sign } = sorting("");
        const marked = new Set(markedRows(table));
        const key = JSON.stringify([column, sign, ...marked]);
        if (key === arranged) return;
        arranged = key;
        const by = table.columns.findIndex(({ heading }) => heading && heading === column);
        const order = rows.map((_, i) => i);
        if (by >= 0) order.sort((a, b) => sign * byCell(table.rows[a][by], table.rows[b][by]));
        headings.forEach((heading, i) => {
            if (heading)
                heading.ariaSort = i === by ? direction(!table.columns[i].unit, sign) : null;
        });
        rows.forEach((row, i) => setAttributes(row, { "aria-current": marked.has(i) }));
        fill(
            body,
            order.map((i) => rows[i]),
        );
        if (by < 0) rows[[...marked][0]]?.scrollIntoView({ block: "nearest" });
    }

    const load = loader(
        node,
        (/** @type {Scope} */ scope, /** @type {string} */ sort) =>
            app.source.table(scope, view, sort),
        show,
    );
    // The order only decides which rows a cut table has, so a whole one is not fetched again.
    const refresh = () => load(state.scope(), shown?.table.isCut ? state.get("sort") : "");
    return {
        node,
        keys: keymap(scrollKeys(node)),
        async update() {
            const buttons = () => [...content.querySelectorAll("button")];
            const focused = buttons().findIndex((button) => button === document.activeElement);
            // The first answer tells whether the table is cut.
            if (!(await refresh()) || !(await refresh())) return;
            arrange();
            if (document.activeElement === document.body) buttons()[focused]?.focus();
        },
    };
}
