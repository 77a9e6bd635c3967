// The first page: what ran, where its time went, and what to do next.
/** @import { App, Page, Summary } from "../data/types.js" */
import { activityColor } from "../core/colors.js";
import { element, fill } from "../core/dom.js";
import { counted, percent, quantity, whole } from "../core/format.js";
import { keymap, scrollKeys } from "../core/keys.js";
import { loader } from "../core/loader.js";
import { state } from "../core/state.js";
import { icon, link, swatch } from "../core/widgets.js";
import { toThreads } from "../data/destinations.js";
import { Preview } from "../timeline/preview.js";
import { card, listCards, remarksCard } from "./cards.js";
import { findingCallout } from "./findings.js";

/** @param {Summary} summary */
function facts({ run, metric, total }) {
    const someIdle = run.active_threads && run.active_threads < run.threads;
    /** @type {[label: string, value: string | number | null][]} */
    const all = [
        ["Wall time", run.wall_seconds && quantity(run.wall_seconds, "seconds")],
        [metric.name + (metric.multiplexed ? " (multiplexed)" : ""), quantity(total, metric.unit)],
        run.ranks ? ["Ranks", run.ranks] : ["Processes", run.processes],
        someIdle ? ["Active threads", run.active_threads] : ["Threads", run.threads],
        ["Hosts", run.hosts],
        ["Samples", run.samples],
    ];
    const known = all.flatMap(([label, value]) => {
        if (!value) return [];
        const text = typeof value === "number" ? whole(value) : value;
        return element("div", {}, element("dt", {}, label), element("dd", {}, text));
    });
    return element("dl", "facts", known);
}

/**
 * @param {App} app
 * @param {Summary["time"]} time
 */
function timeSplit({ run }, time) {
    const parts = time.filter((part) => part.percent >= 0.05);
    const blocks = parts
        .filter(({ overlaps }) => !overlaps)
        .map(({ activity, percent: share }) =>
            element("span", { "--share": share, "--color": activityColor(activity) }),
        );
    const legend = parts.map(({ activity, seconds, percent: share, overlaps }) => {
        const entry = link(
            toThreads(run),
            {},
            !overlaps && swatch(activityColor(activity)),
            overlaps ? `of all this, ${activity}` : activity,
            element("b", {}, percent(share, 100)),
            element("span", "muted", quantity(seconds, "seconds")),
        );
        return element("li", {}, entry);
    });
    return [element("div", "stacked", blocks), element("ul", "legend", legend)];
}

/** @param {Summary["doubts"]} warnings */
function warningsCallout(warnings) {
    const paragraphs = warnings.map(({ text, remedy }) =>
        element("p", {}, text, remedy && element("span", "remedy", remedy)),
    );
    return element("div", "callout alert", icon("alert"), element("div", {}, paragraphs));
}

/**
 * @param {Summary} summary
 * @param {boolean} hasSwitch
 */
function helpersRemark({ left_out, left_out_threads, metric }, hasSwitch) {
    const threads = `${counted(left_out_threads, "idle thread")} (${quantity(left_out, metric.unit)})`;
    const remedy = hasSwitch ? "Tick them in the top bar" : "Export with --all-threads";
    return element("p", "muted", `Every view leaves out ${threads}. ${remedy} to count them.`);
}

/** @param {string[]} omissions */
function omissionsCard(omissions) {
    const items = omissions.map((text) => element("li", {}, text));
    const hint = "hpctraceserver shows all of the database";
    return card("Left out of this file", hint, element("ul", "omissions", items));
}

/**
 * @param {App} app
 * @returns {Page}
 */
export function summaryPage(app) {
    const { source, run } = app;
    const content = element("div", { class: "summary", tabindex: -1, "data-primary": "" });
    const node = element("div", "page scrolls", content);
    const preview = run.duration ? new Preview(app) : null;

    /** @param {Summary} summary */
    function show(summary) {
        const { time } = summary;
        const { command } = summary.run;
        const parts = [
            ...(time.length ? timeSplit(app, time) : []),
            ...(preview ? [preview.node, preview.legend] : []),
        ];
        const lists = listCards(app, summary);
        const hint = time.length ? "mean over the active threads" : "";
        fill(
            content,
            element(
                "div",
                "hero",
                element("h1", {}, summary.title),
                command &&
                    command !== summary.title &&
                    element("code", { title: command }, command),
            ),
            facts(summary),
            summary.findings.map((finding) => findingCallout(app, summary, finding)),
            parts.length > 0 && card("Where the time went", hint, ...parts),
            summary.doubts.length > 0 && warningsCallout(summary.doubts),
            summary.left_out > 0 && helpersRemark(summary, source.can("idle")),
            remarksCard(app, summary),
            element("div", "cards", lists),
            !!run.omissions?.length && omissionsCard(run.omissions),
        );
    }

    const load = loader(node, source.summary, show);
    return {
        node,
        keys: keymap(scrollKeys(node)),
        update() {
            load(state.scope());
            preview?.update("");
        },
    };
}
