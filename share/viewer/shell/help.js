import { element } from "../core/dom.js";
import { iconButton } from "../core/widgets.js";

/** @type {Record<string, [keys: string, action: string][]>} */
const SHORTCUTS = {
    Everywhere: [
        ["1 2 … 9", "Change the view"],
        ["/", "Search; Enter goes on, Esc ends it"],
        ["Tab Enter", "Follow a link"],
        ["t", "Light or dark"],
        ["?", "This help"],
    ],
    Tables: [
        ["↑ ↓ PgUp PgDn", "Select a row"],
        ["→ ← Enter", "Open or close it"],
        ["h", "Open the hot path below it"],
        ["x", "Close all rows"],
    ],
    Timeline: [
        ["wheel w s", "Zoom in time"],
        ["shift+wheel W S", "Zoom in on threads"],
        ["drag a d", "Pan"],
        ["shift+drag", "Zoom to a box"],
        ["click ← → ↑ ↓", "Place the cursor"],
        ["[ ]", "Call depth"],
        ["c", "Functions, or work and waiting"],
        ["0", "The whole run"],
    ],
    "Flame graph": [
        ["← → ↑ ↓", "Select a frame"],
        ["click Enter", "Zoom to it"],
        ["h", "Select the end of the hot path"],
        ["0 Esc", "The whole graph"],
    ],
};

export function helpDialog() {
    const sections = Object.entries(SHORTCUTS).map(([title, rows]) => {
        const entries = rows.flatMap(([keys, action]) => [
            element("dt", {}, ...keys.split(" ").map((key) => element("kbd", {}, key))),
            element("dd", {}, action),
        ]);
        return element("section", {}, element("h3", {}, title), element("dl", {}, entries));
    });
    const close = iconButton("close", "Close", () => dialog.close());
    const dialog = element(
        "dialog",
        { "aria-label": "Keyboard and mouse" },
        element("header", {}, element("h2", {}, "Keyboard and mouse"), close),
        element("div", "shortcuts", sections),
    );
    return dialog;
}
