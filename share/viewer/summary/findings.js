// The findings, each with links to the code, ranks and moments behind it.
/** @import { Changes } from "../core/state.js" */
/** @import { App, Finding, Summary } from "../data/types.js" */
import { element } from "../core/dom.js";
import { place } from "../core/names.js";
import { icon, link } from "../core/widgets.js";
import { toContext, toLine, toMoments, toRow } from "../data/destinations.js";
import { destinationOf, likeSummary } from "./cards.js";

const MAX_TABLE_ROWS = 2000; // MAX_PLAIN_ROWS in libcommon/analysis/viewer/plain_table.h

/**
 * One rank or thread is marked among the others. Several, or one that the table might not reach,
 * are chosen.
 * @param {App} app
 * @param {Finding["place"]} at
 * @returns {Changes}
 */
function toPeers({ run }, { ranks, threads }) {
    const isOne = (/** @type {string?} */ list) => /^\d+$/.test(list ?? "");
    const names = [isOne(ranks) && `rank ${ranks}`, isOne(threads) && `thread ${threads}`];
    const chooses = ranks && (!isOne(ranks) || run.profiles > MAX_TABLE_ROWS);
    return { view: "ranks", mark: names.filter(Boolean).join(" "), ...(chooses && { ranks }) };
}

/** @param {Finding["place"]} at With a file. */
function toSource({ file, line, view }) {
    return { ...toLine(file ?? "", line), instructions: view === "instructions" ? 1 : "" };
}

/**
 * Where the finding's own figures are.
 * @param {App} app
 * @param {Summary} summary
 * @param {Finding} finding
 * @returns {Changes}
 */
function evidenceOf(app, summary, { place: at, evidence }) {
    const { view, file, line } = at;
    // A function's row shows at once its cost in each rank, when it ran, and its source.
    if (view === "ranks" && at.function) {
        const ofOneRank = evidence.among === "threads" && at.ranks;
        return { ...toRow("bottom-up", at.function), ...(ofOneRank && { ranks: ofOneRank }) };
    }
    if (app.run.tables.some(({ name }) => name === view))
        return view === "ranks"
            ? toPeers(app, at)
            : { view, mark: at.item ?? "", file: file ?? "", line: line ?? "" };
    if (evidence.call) return { ...toRow("bottom-up", evidence.call), libraries: "" };
    // The GIL's figure is that of the function which holds it, not of one line.
    if (view === "bottom-up" && at.item && at.function) return toRow(view, at.function);
    if (view === "top-down" && at.context) return toContext(at.context);
    const loop = summary.loops.find(
        (item) => item.function === at.function && item.file === file && item.line === line,
    );
    if (loop && (view === "instructions" || view === "loops"))
        return { ...destinationOf("loops", loop), instructions: 1 };
    if (file) return toSource(at);
    return at.function ? toRow("bottom-up", at.function) : { view: "top-down" };
}

/**
 * @param {App} app
 * @param {Summary} summary
 * @param {Finding} finding
 */
export function findingCallout(app, summary, finding) {
    const { run } = app;
    const { kind, text, remedy, place: at } = finding;
    const hasPeers =
        (at.view === "ranks" || at.ranks || at.threads) &&
        run.profiles > 1 &&
        run.tables.some(({ name }) => name === "ranks");
    /** @type {[label: string, destination: Changes | false | null | ""][]} */
    const further = [
        [place(at.file, at.line), at.file && likeSummary(app, toSource(at), at.metric)],
        [run.ranked ? "The ranks" : "The threads", hasPeers && toPeers(app, at)],
        ["When it ran", run.duration > 0 && at.function && toMoments(at.function)],
    ];
    const sentence = link(
        likeSummary(app, evidenceOf(app, summary, finding), at.metric),
        "sentence",
        element("b", {}, `${kind.replace(/^gpu |^./, (start) => start.toUpperCase())}: `),
        text,
    );
    const links = further.map(
        ([label, destination]) => !!destination && link(destination, "link", label),
    );
    const advice = element("p", "advice", remedy && element("span", "muted", remedy), links);
    return element("div", "callout", icon("bulb"), element("div", {}, sentence, advice));
}
