// The bar above every page: the views, and the part of the run that they show.
/** @import { App } from "../data/types.js" */
import { element, setAttributes } from "../core/dom.js";
import { counted } from "../core/format.js";
import { state } from "../core/state.js";
import { icon, iconButton, stateSwitch } from "../core/widgets.js";
import { toggleTheme } from "./theme.js";
import { toast } from "./toast.js";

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
 */
function filter({ source }, name, label) {
    const input = element("input", {
        name,
        placeholder: "all",
        title: "Such as 0,4-7",
        spellcheck: false,
        autocomplete: "off",
        async onchange() {
            const value = input.value.trim();
            try {
                await source.check({ ...state.scope(), [name]: value });
            } catch (failure) {
                input.value = state.get(name);
                return toast.show(/** @type {Error} */ (failure).message);
            }
            toast.hide();
            state.go({ [name]: value, lines: "", cursor: "", row: "" });
        },
    });
    let shown = "";
    state.watch(() => {
        if (shown !== state.get(name)) input.value = shown = state.get(name);
    });
    return element("label", "field", label, input);
}

function windowChip() {
    const text = element("span");
    const node = element(
        "button",
        {
            class: "chip",
            title: "The profile is of this time only. Click for the whole run.",
            onclick: () => state.go({ time: "", row: "" }),
        },
        text,
        icon("close"),
    );
    state.watch(() => {
        node.hidden = !state.get("time");
        text.textContent = `${state.get("time").replace(":", " – ")} s`;
    });
    return node;
}

/** @param {App} app */
function idleThreads({ run, source }) {
    if (!run.leftOutThreads) return null;
    const threads = counted(run.leftOutThreads, "idle thread");
    if (source.live)
        return stateSwitch("idle", "show", threads, "Count the idle threads in every view");
    const hint = "hpcreport --all-threads keeps them";
    return element("span", { class: "badge", title: hint }, `without ${threads}`);
}

/** @param {App} app */
function scopeControls(app) {
    const { run, source } = app;
    const metrics = menu(
        "metric",
        "Metric",
        run.metrics.map(({ name }) => [name, name]),
        (metric) => state.go({ metric, row: "" }),
    );
    metrics.hidden = !run.metrics.length;
    if (!source.live)
        return [
            !!run.selection && element("code", "badge warning", run.selection),
            idleThreads(app),
            metrics,
        ];
    return [
        windowChip(),
        idleThreads(app),
        metrics,
        run.ranked && filter(app, "ranks", "Ranks"),
        run.profiles > 1 && filter(app, "threads", "Threads"),
    ];
}

/** @param {App} app */
function title({ run }) {
    if (run.databases.length < 2) return element("span", "title", run.title);
    const paths = run.databases.map((path) => path.split("/"));
    const shared = Math.max(
        0,
        paths[0].findIndex((part, i) => paths.some((other) => other[i] !== part)),
    );
    return menu(
        "database",
        "Database",
        paths.map((parts, number) => [String(number), parts.slice(shared).join("/")]),
        (database) => (location.hash = `database=${database}&view=${state.get("view")}`),
    );
}

/**
 * @param {App} app
 * @param {{name: string, title: string}[]} pages
 * @param {(name: string) => void} open
 * @param {() => void} showHelp
 */
export function header(app, pages, open, showHelp) {
    const tabs = pages.map((page) =>
        element("button", { onclick: () => open(page.name) }, page.title),
    );
    const logo = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]")).href;
    return {
        node: element(
            "header",
            "top",
            element("div", "brand", element("img", { src: logo, alt: "" }), "hpclite", title(app)),
            element("nav", { "aria-label": "Views" }, tabs),
            element(
                "div",
                "scope",
                scopeControls(app),
                iconButton("theme", "Light or dark (t)", toggleTheme),
                iconButton("help", "Keyboard and mouse (?)", showHelp),
            ),
        ),
        /** @param {string} current */
        update(current) {
            pages.forEach(({ name }, i) =>
                setAttributes(tabs[i], { "aria-current": name === current && "page" }),
            );
        },
    };
}
