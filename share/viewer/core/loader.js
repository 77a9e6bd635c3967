// Keeps a part of the page in step with data that arrives later.
import { element } from "./dom.js";

/**
 * Returns a function that loads and shows the data for its arguments whenever they change. An
 * answer that has been overtaken is dropped. Meanwhile `node` is marked busy, and after a failure
 * it shows the reason in place of its old contents.
 * @template {unknown[]} Arguments
 * @template Data
 * @param {HTMLElement} node
 * @param {(...parameters: Arguments) => Promise<Data>} load
 * @param {(data: Data) => unknown} show
 * @returns {(...parameters: Arguments) => Promise<void>}
 */
export function loader(node, load, show) {
    const failure = element("p", { class: "notice failure", role: "alert" });
    let wanted = "";
    let latest = Promise.resolve();

    /**
     * @param {string} key
     * @param {Arguments} parameters
     */
    async function run(key, parameters) {
        node.ariaBusy = "true";
        const [result] = await Promise.allSettled([load(...parameters)]);
        if (key !== wanted) return;
        node.ariaBusy = null;
        node.classList.toggle("failed", result.status === "rejected");
        if (result.status === "fulfilled") {
            failure.remove();
            await show(result.value);
        } else {
            wanted = "";
            failure.textContent = result.reason.message;
            node.append(failure);
        }
    }

    return (...parameters) => {
        const key = JSON.stringify(parameters);
        if (key !== wanted) latest = run((wanted = key), parameters);
        return latest;
    };
}
