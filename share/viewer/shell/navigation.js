// The list of views, down the left side.
import { element, setAttributes } from "../core/dom.js";

const KEYED_VIEWS = 9;

/**
 * @param {{name: string, title: string}[]} pages
 * @param {(name: string) => void} open
 */
export function navigation(pages, open) {
    const tabs = pages.map(({ name, title }, i) => {
        const key = i < KEYED_VIEWS ? i + 1 : undefined;
        return element("button", { "aria-keyshortcuts": key, onclick: () => open(name) }, title);
    });
    return {
        node: element("nav", { "aria-label": "Views" }, tabs),
        /** @param {string} current */
        show(current) {
            pages.forEach(({ name }, i) =>
                setAttributes(tabs[i], { "aria-current": name === current && "page" }),
            );
        },
    };
}
