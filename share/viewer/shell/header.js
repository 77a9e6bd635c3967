// The bar above every page: the database, and the part of the run that the views show.
/** @import { App } from "../data/types.js" */
import { element } from "../core/dom.js";
import { counted } from "../core/format.js";
import { state } from "../core/state.js";
import { iconButton, stateChip, stateSwitch, unavailable } from "../core/widgets.js";
import { toggleTheme } from "./theme.js";

/**
 * A menu for one value of the state, whose first option is the default.
 * @param {string} name
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {(value: string) => void} choose
 */
function menu(name, label, options, choose) {
    const node = element(
        "select",
        { name, title: label, "aria-label": label, onchange: () => choose(node.value) },
        options.map(([value, text]) => element("option", { value }, text)),
    );
    state.watch(() => (node.value = state.get(name) || options[0]?.[0]));
    return node;
}

/**
 * @param {App} app
 * @param {"ranks" | "threads"} name
 * @param {string} label
 * @param {() => void} done
 */
function filter({ source }, name, label, done) {
    if (!source.can(name))
        return unavailable(`${label}: fixed in this file`, `export with --${name.slice(0, -1)}`);
    const input = element("input", {
        name,
        placeholder: "all",
        title: "Such as 0,4-7",
        spellcheck: false,
        autocomplete: "off",
        onchange() {
            input.value = input.value.trim().replace(/^all$/i, "");
            state.go({ [name]: input.value });
        },
        onkeydown(event) {
            const { key } = event;
            if (key === "Escape") input.value = state.get(name);
            if (key !== "Enter" && key !== "Escape") return;
            event.preventDefault();
            input.blur();
            done();
        },
    });
    let shown = "";
    state.watch(() => {
        if (shown !== state.get(name)) input.value = shown = state.get(name);
    });
    return element("label", "field", label, input);
}

/** @param {App} app */
function idleThreads({ run, source }) {
    if (!run.leftOutThreads) return null;
    const threads = counted(run.leftOutThreads, "idle thread");
    return source.can("idle")
        ? stateSwitch("idle", ["show", ""], threads, "Count the idle threads in every view")
        : unavailable(`${threads}: not in this file`, "export with --all-threads");
}

/**
 * @param {App} app
 * @param {() => void} done
 */
function scopeControls(app, done) {
    const { run } = app;
    const metrics = menu(
        "metric",
        "Metric",
        run.metrics.map(({ name }) => [name, name]),
        (metric) => state.go({ metric }),
    );
    state.watch(() => {
        const table = run.tables.find(({ name }) => name === state.get("view"));
        metrics.hidden = !run.metrics.length || !!table?.ignoresMetric;
    });
    const hint = "The profile is of this time only. Click for the whole run.";
    return [
        !!run.selection &&
            element("code", { class: "badge warning stem", title: run.selection }, run.selection),
        stateChip("time", hint, (time) => `${time.replace(":", " – ")} s`),
        idleThreads(app),
        metrics,
        run.ranked && filter(app, "ranks", "Ranks", done),
        run.profiles > 1 && filter(app, "threads", "Threads", done),
    ];
}

/** @param {App} app */
function title({ run }) {
    if (run.databases.length < 2) return element("span", "title", run.title);
    const paths = run.databases.map((path) => path.split("/"));
    // What all paths have at their start or end would fill the menu, and tell nothing.
    /** @param {(i: number) => number} index */
    const sharedCount = (index) =>
        Math.max(
            0,
            paths[0].findIndex((_, i) =>
                paths.some((other) => other.at(index(i)) !== paths[0].at(index(i))),
            ),
        );
    const [start, end] = [sharedCount((i) => i), sharedCount((i) => -1 - i)];
    return menu(
        "database",
        "Database",
        paths.map((parts, number) => [
            String(number),
            parts.slice(start, Math.max(start + 1, parts.length - end)).join("/") ||
                parts.join("/"),
        ]),
        state.openDatabase,
    );
}

/**
 * @param {App} app
 * @param {() => void} focusPage
 * @param {() => void} showHelp
 */
export function header(app, focusPage, showHelp) {
    const logo = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]")).href;
    return element(
        "header",
        "top",
        element("div", "brand", element("img", { src: logo, alt: "" }), "hpclite", title(app)),
        element(
            "div",
            "scope",
            scopeControls(app, focusPage),
            iconButton("theme", "Light or dark (t)", toggleTheme),
            iconButton("help", "Keyboard and mouse (?)", showHelp),
        ),
    );
}
