// Keeps a part of the page in step with data that arrives later.
import { element } from "./dom.js";
import { state } from "./state.js";
import { link } from "./widgets.js";

const WHOLE_RUN = { metric: "", ranks: "", threads: "", time: "" };

/**
 * Puts the reason for a failure in place of what `node` shows, with a way out. Null takes it back.
 * @param {HTMLElement} node
 * @param {Error?} failure
 */
export function showFailure(node, failure) {
    node.querySelector(":scope > .failure")?.remove();
    node.classList.toggle("failed", !!failure);
    if (!failure) return;
    const wayOut =
        Object.keys(WHOLE_RUN).some(state.get) &&
        link({ view: state.get("view"), ...WHOLE_RUN }, "link", "Show the whole run");
    node.append(element("p", { class: "notice failure", role: "alert" }, failure.message, wayOut));
}

/**
 * Returns a function that loads and shows the data for its arguments whenever they change.
 * Meanwhile `node` is marked busy, which hides its old contents. The function resolves to whether
 * the data is on show, which it is not after a failure or if other arguments have overtaken these.
 * @template {unknown[]} Arguments
 * @template Data
 * @param {HTMLElement} node
 * @param {(...parameters: Arguments) => Promise<Data>} load
 * @param {(data: Data) => unknown} show
 * @returns {(...parameters: Arguments) => Promise<boolean>}
 */
export function loader(node, load, show) {
    let wanted = "";
    let latest = Promise.resolve(false);
    let runs = 0;

    /** @param {Arguments} parameters */
    async function run(parameters) {
        const turn = ++runs;
        const focused = /** @type {HTMLElement?} */ (document.activeElement);
        let failure = null;
        node.ariaBusy = "true";
        try {
            const data = await load(...parameters);
            if (turn !== runs) return false;
            showFailure(node, null);
            await show(data);
        } catch (reason) {
            failure = /** @type {Error} */ (reason);
            if (failure.name !== "Error") reportError(failure); // A fault of the page's own.
        }
        if (turn !== runs) return false;
        node.ariaBusy = null;
        showFailure(node, failure);
        if (failure) wanted = "";
        // What is hidden loses the focus.
        if (document.activeElement === document.body) focused?.focus({ preventScroll: true });
        return !failure;
    }

    return (...parameters) => {
        const key = JSON.stringify(parameters);
        if (key !== wanted) [wanted, latest] = [key, run(parameters)];
        return latest;
    };
}
