// Small parts that every page uses.
/** @import { Attributes, Child } from "./dom.js" */
/** @import { Changes } from "./state.js" */
import { clamp, element, fill, setAttributes } from "./dom.js";
import { qualifierLength, stemOf, variantOf, withoutParameters } from "./names.js";
import { state } from "./state.js";

const SHORT_NAME = 64; // Up to this length a name keeps its template arguments.

/** Strokes on a 16 by 16 grid. */
const ICONS = {
    alert: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.3v.2",
    bulb: "M6 12h4M6.6 14.3h2.8M6 12c0-2-2.2-2.6-2.2-5.7a4.2 4.2 0 0 1 8.4 0C12.2 9.4 10 10 10 12",
    chevron: "m6 4 4 4-4 4",
    close: "m4.5 4.5 7 7m0-7-7 7",
    collapse: "m4.5 2.5 3.5 3.5 3.5-3.5m-7 11L8 10l3.5 3.5",
    down: "m4 6 4 4 4-4",
    entry: "M2.5 8h8m-3-3 3 3-3 3M13.5 3v10",
    file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
    fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
    flame: "M8 1.8c.5 3 4.3 4.3 4.3 8a4.3 4.3 0 0 1-8.6 0c0-1.4.7-2.4 1.5-3.2.2 1 .7 1.6 1.3 1.8C6.3 6 6.6 3.6 8 1.8z",
    help: "M5.7 5.8a2.4 2.4 0 1 1 3.5 2.1C8.4 8.4 8 8.8 8 9.8M8 12.4v.2",
    line: "M3 5h10M3 8h6M3 11h8",
    loop: "M13 8a5 5 0 1 1-1.7-3.8M11.8 1.8v2.9H8.9",
    minus: "M3.5 8h9",
    module: "m8 1.8 5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8 8 8l5.5-3.2M8 8v6.2",
    plus: "M3.5 8h9M8 3.5v9",
    search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm3.3 7.8 3.2 3.2",
    theme: "M13.5 9.5A5.7 5.7 0 0 1 6.5 2.5a5.7 5.7 0 1 0 7 7z",
    up: "m4 10 4-4 4 4",
};
/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
    const [svg, path] = ["svg", "path"].map((tag) =>
        document.createElementNS("http://www.w3.org/2000/svg", tag),
    );
    setAttributes(svg, { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": true });
    setAttributes(path, { d: ICONS[name] });
    svg.append(path);
    return svg;
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {() => unknown} onclick
 */
export function iconButton(name, title, onclick) {
    return element("button", { class: "quiet", title, "aria-label": title, onclick }, icon(name));
}

/**
 * A few choices side by side.
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {(value: string) => void} choose
 */
export function segmented(label, options, choose) {
    const buttons = options.map(([value, text]) =>
        element("button", { onclick: () => choose(value) }, text),
    );
    return {
        node: element("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
        /** @param {string} value */
        show(value) {
            buttons.forEach((b, i) =>
                setAttributes(b, { "aria-pressed": options[i][0] === value }),
            );
        },
    };
}

/**
 * A box that sets one value of the state.
 * @param {string} name
 * @param {[ticked: string, unticked: string]} values
 * @param {string} label
 * @param {string} title
 */
export function stateSwitch(name, [ticked, unticked], label, title) {
    const onchange = () => state.go({ [name]: box.checked ? ticked : unticked });
    const box = element("input", { type: "checkbox", onchange });
    const follow = () => (box.checked = state.get(name) === ticked);
    state.watch(follow);
    follow();
    return element("label", { class: "check", title }, box, label);
}

/**
 * Stands in the place of a control that an exported page cannot have.
 * @param {string} text
 * @param {string} remedy
 */
export function unavailable(text, remedy) {
    const title = `An exported page cannot change this. Use hpctraceserver, or ${remedy}.`;
    return element("span", { class: "unavailable", title }, text);
}

/**
 * Shows one value of the state for as long as it is set, and removes it at a click.
 * @param {string} name
 * @param {string} title
 * @param {(value: string) => string} describe
 */
export function stateChip(name, title, describe) {
    const text = element("span", "stem");
    const onclick = () => state.go({ [name]: "" });
    const node = element("button", { class: "chip", title, onclick }, text, icon("close"));
    function follow() {
        node.hidden = !state.get(name);
        text.textContent = describe(state.get(name));
    }
    state.watch(follow);
    follow();
    return node;
}

/**
 * @param {Changes} destination
 * @param {string | Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function link(destination, attributes, ...children) {
    const node = element("a", attributes, ...children);
    // The rest of the state may have changed since the link was made.
    const aim = () => setAttributes(node, { href: state.href(destination) });
    aim();
    setAttributes(node, {
        onpointerenter: aim,
        onfocus: aim,
        onclick(event) {
            if (event.ctrlKey || event.metaKey || event.shiftKey) return;
            event.preventDefault();
            state.visit(destination);
        },
    });
    return node;
}

/** @param {string} color */
export function swatch(color) {
    return element("span", { class: "swatch", "--color": color });
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} [color]
 */
export function bar(share, color) {
    return element("span", { class: "bar", "--share": clamp(share || 0, 0, 1), "--color": color });
}

/**
 * A function's name, with its outer scopes and its parameters toned down.
 * @param {{name: string, stem?: string}} callee
 */
export function functionName(callee) {
    const { name } = callee;
    const variant = variantOf(callee);
    let stem = stemOf(callee);
    if (!variant && !name.includes(stem) && name.length <= SHORT_NAME)
        stem = withoutParameters(name);
    const inner = qualifierLength(stem);
    const rest = name.includes(stem) ? name.slice(name.indexOf(stem) + stem.length) : "(…)";
    return element(
        "span",
        { class: "name", title: name },
        inner > 0 && element("span", "scopes", stem.slice(0, inner)),
        element("span", "stem", stem.slice(inner), variant && element("i", {}, ` ‹${variant}›`)),
        rest && element("span", "types", rest),
    );
}

/** @param {...Child} children */
export function notice(...children) {
    return element("p", "notice", ...children);
}

const tip = element("div", { class: "tooltip", role: "tooltip", hidden: "" });

export const tooltip = {
    node: tip,
    /**
     * @param {MouseEvent} event
     * @param {...(Child | Child[])} children
     */
    show(event, ...children) {
        fill(tip, ...children);
        tip.hidden = false;
        const x = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8);
        const fitsBelow = event.clientY + 26 + tip.offsetHeight < innerHeight;
        const y = event.clientY + (fitsBelow ? 18 : -12 - tip.offsetHeight);
        tip.style.translate = `${x}px ${y}px`;
    },
    hide() {
        tip.hidden = true;
    },
};

/**
 * A main area and a side panel, with a border between them that can be dragged.
 * @param {HTMLElement} main
 * @param {HTMLElement} side
 */
export function split(main, side) {
    /** @param {number} width */
    function resize(width) {
        const share = Math.round(clamp((100 * width) / node.clientWidth, 15, 75));
        setAttributes(node, { "--side": `${share}%` });
        setAttributes(handle, { "aria-valuenow": share });
    }
    /** @type {HTMLElement} */
    const handle = element("div", {
        class: "splitter",
        role: "separator",
        tabindex: 0,
        "aria-orientation": "vertical",
        "aria-label": "Width of the side panel",
        "aria-valuenow": 35,
        onpointerdown: (event) => handle.setPointerCapture(event.pointerId),
        onpointermove(event) {
            if (handle.hasPointerCapture(event.pointerId)) resize(innerWidth - event.clientX);
        },
        onkeydown(event) {
            if (event.key === "ArrowLeft") resize(side.offsetWidth + 40);
            if (event.key === "ArrowRight") resize(side.offsetWidth - 40);
        },
    });
    const node = element("div", "split", main, handle, side);
    return node;
}
