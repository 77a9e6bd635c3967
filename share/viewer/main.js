// Starts the viewer and shows the page that the URL names.
/** @import { App, Choice, Page } from "./data/types.js" */
import { element, fill } from "./core/dom.js";
import { keymap } from "./core/keys.js";
import { loader } from "./core/loader.js";
import { state } from "./core/state.js";
import { notice, tooltip } from "./core/widgets.js";
import { serverSource } from "./data/server.js";
import { snapshotSource } from "./data/snapshot.js";
import { flamePage } from "./profile/flame_page.js";
import { plainTablePage } from "./profile/plain_table_page.js";
import { sourcePage } from "./profile/source_page.js";
import { tablePage } from "./profile/table_page.js";
import { header } from "./shell/header.js";
import { helpDialog } from "./shell/help.js";
import { navigation } from "./shell/navigation.js";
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
/** @type {Choice[]} */
const CHOICES = ["libraries", "idle", "ranks", "threads", "time"];
const QUIETLY = { preventScroll: true, focusVisible: false };
const SILENCE =
    "hpctraceserver does not answer. Is it running, and is the ssh tunnel open? " +
    "The page goes on as soon as it is back.";

const database = state.get("database");
const main = element("main");

/** @param {App} app */
function start(app) {
    for (const table of app.run.tables)
        PAGES.push({ ...table, create: () => plainTablePage(app, table) });
    /** @type {Map<string, Page>} */
    const pages = new Map();
    /** @type {Page | undefined} */
    let shown;

    /** @param {string} view */
    function open(view) {
        const selected = view === "source" && shown?.sourcePlace?.();
        if (selected) state.visit({ view, ...selected });
        else state.resume(view);
    }
    const focus = () =>
        /** @type {HTMLElement?} */ (shown?.node.querySelector("[data-primary]"))?.focus(QUIETLY);
    const help = helpDialog();
    const nav = navigation(PAGES, open);
    const top = header(app, focus, () => help.showModal());

    state.watch(() => {
        if (state.get("database") !== database) return;
        // A bookmark may ask for more than an exported page holds.
        const impossible = CHOICES.find((name) => state.get(name) && !app.source.can(name));
        if (impossible) return state.set({ [impossible]: "" });
        const { name, title, create } = PAGES.find((p) => p.name === state.get("view")) ?? PAGES[0];
        const page = pages.get(name) ?? create(app);
        if (!pages.has(name)) main.append(page.node);
        pages.set(name, page);
        if (page !== shown) {
            shown = page;
            for (const other of pages.values()) other.node.dataset.shown = String(other === page);
            document.title = `${app.run.title} · ${title} · hpclite`;
            tooltip.hide();
            focus();
        }
        nav.show(name);
        page.update();
    });

    const search = () => shown?.node.querySelector("[type=search]");
    const keys = keymap({
        ...Object.fromEntries(PAGES.map(({ name }, i) => [i + 1, () => open(name)])),
        "/": () => /** @type {HTMLInputElement?} */ (search())?.select(),
        "?": () => help.showModal(),
        t: toggleTheme,
    });
    addEventListener("keydown", (event) => {
        if (help.open) return;
        shown?.keys?.(event);
        keys(event);
    });
    main.before(top, nav.node);
    main.after(help, tooltip.node);
    state.refresh();
    if (app.run.outdated)
        toast.show("This database has changed on disk. Start hpctraceserver again to see it anew.");
}

/** @param {Error} failure */
function refuse({ message }) {
    const onclick = () => state.openDatabase("");
    const wayOut =
        !!database && element("button", { class: "link", onclick }, "Open the first database");
    fill(main, element("div", { class: "page", "data-shown": true }, notice(message, wayOut)));
}

applyTheme();
fill(document.body, main, toast.node);
addEventListener("unhandledrejection", ({ reason }) => toast.show(reason.message));
const source = document.getElementById("snapshot")
    ? await snapshotSource()
    : serverSource(database, (isSilent) => (isSilent ? toast.show(SILENCE) : toast.hide()));

// Another database takes a new page, which is asked for only once the server is known to be there.
const follow = loader(
    main,
    async (/** @type {string} */ wanted) =>
        wanted !== database && Promise.allSettled([source.run()]),
    (isOther) => isOther && new Promise(() => location.reload()),
);
state.watch(() => follow(state.get("database")));
source.run().then((run) => start({ source, run }), refuse);
