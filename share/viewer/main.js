// Starts the viewer and shows the page that the URL names.
/** @import { App, Page } from "./data/types.js" */
import { element, fill, keymap } from "./core/dom.js";
import { state } from "./core/state.js";
import { tooltip } from "./core/widgets.js";
import { serverSource } from "./data/server.js";
import { snapshotSource } from "./data/snapshot.js";
import { flamePage } from "./profile/flame_page.js";
import { plainTablePage } from "./profile/plain_table_page.js";
import { sourcePage } from "./profile/source_page.js";
import { tablePage } from "./profile/table_page.js";
import { header } from "./shell/header.js";
import { helpDialog } from "./shell/help.js";
import { applyTheme, toggleTheme } from "./shell/theme.js";
import { toast } from "./shell/toast.js";
import { summaryPage } from "./summary/summary_page.js";
import { timelinePage } from "./timeline/timeline_page.js";

/** @type {{name: string, title: string, create: (app: App) => Page}[]} */
const PAGES = [
    { name: "summary", title: "Summary", create: summaryPage },
    { name: "timeline", title: "Timeline", create: timelinePage },
    { name: "top-down", title: "Top-down", create: (app) => tablePage(app, "top-down") },
    { name: "bottom-up", title: "Bottom-up", create: (app) => tablePage(app, "bottom-up") },
    { name: "flat", title: "Flat", create: (app) => tablePage(app, "flat") },
    { name: "flame", title: "Flame graph", create: flamePage },
    { name: "source", title: "Source", create: sourcePage },
];

const QUIETLY = { preventScroll: true, focusVisible: false };

/** Where each page was left, by scope, since rows have other addresses in another. */
const places = new Map();
const NO_PLACE = {
    row: "",
    zoom: "",
    sort: "",
    find: "",
    context: "",
    hot: "",
    file: "",
    line: "",
};

/** @param {string} view */
function open(view) {
    const place = Object.keys(NO_PLACE).map((name) => [name, state.get(name)]);
    const scope = JSON.stringify(state.scope());
    places.set(state.get("view") + scope, Object.fromEntries(place));
    state.go({ view, ...(places.get(view + scope) ?? NO_PLACE) });
}

/** @param {App} app */
function start(app) {
    const database = state.get("database");
    for (const { name, title } of app.run.tables)
        PAGES.push({ name, title, create: () => plainTablePage(app, name) });
    const help = helpDialog();
    const top = header(app, PAGES, open, () => help.showModal());
    const main = element("main");
    /** @type {Map<string, Page>} */
    const pages = new Map();

    state.watch(() => {
        if (state.get("database") !== database) return location.reload();
        const { name, title, create } = PAGES.find((p) => p.name === state.get("view")) ?? PAGES[0];
        const page = pages.get(name) ?? create(app);
        if (!pages.has(name)) main.append(page.node);
        pages.set(name, page);
        const arriving = page.node.dataset.shown !== "true";
        if (arriving) {
            for (const other of pages.values()) other.node.dataset.shown = String(other === page);
            document.title = `${app.run.title} · ${title} · hpclite`;
            tooltip.hide();
            /** @type {HTMLElement?} */ (page.node.querySelector("[data-primary]"))?.focus(QUIETLY);
        }
        top.update(name);
        page.update();
    });

    const search = () => main.querySelector("[data-shown=true] [type=search]");
    addEventListener(
        "keydown",
        keymap({
            ...Object.fromEntries(PAGES.map(({ name }, i) => [i + 1, () => open(name)])),
            "/": () => /** @type {HTMLInputElement?} */ (search())?.select(),
            "?": () => help.showModal(),
            t: toggleTheme,
        }),
    );
    document.body.append(top.node, main, help, tooltip.node);
    state.refresh();
    if (app.run.outdated)
        toast.show("This database has changed on disk. Start hpctraceserver again to see it anew.");
}

applyTheme();
fill(document.body, toast.node);
addEventListener("unhandledrejection", ({ reason }) => toast.show(reason.message));
const source = document.getElementById("snapshot")
    ? await snapshotSource()
    : serverSource(state.get("database"));
source.run().then((run) => start({ source, run }));
