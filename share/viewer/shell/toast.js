// Reports a failure that no part of the page has a place for.
import { element, fill } from "../core/dom.js";
import { icon, iconButton } from "../core/widgets.js";

const node = element("div", { class: "toast", role: "alert" });

export const toast = {
    node,
    /** @param {string} text */
    show(text) {
        const dismiss = iconButton("close", "Dismiss", toast.hide);
        fill(node, icon("alert"), element("span", {}, text), dismiss);
    },
    hide: () => fill(node),
};
