// Builds the page from nodes, never from markup, so that names and source text stay text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @param {Element} node
 * @param {Attributes} attributes `onclick` and its like are listeners; `--name` is a CSS variable.
 */
export function setAttributes(node, attributes) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") node.addEventListener(name.slice(2), value);
        else if (value === undefined) node.removeAttribute(name);
        else if (name.startsWith("--"))
            /** @type {HTMLElement} */ (node).style.setProperty(name, String(value));
        else node.setAttribute(name, String(value));
    }
}

/**
 * @param {Element} node
 * @param {...(Child | Child[])} children
 */
export function fill(node, ...children) {
    const present = children.flat().filter((child) => child || child === "");
    node.replaceChildren(.../** @type {(Node | string)[]} */ (present));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes A string is the class.
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
    const node = document.createElement(tag);
    setAttributes(node, typeof attributes === "string" ? { class: attributes } : attributes);
    fill(node, ...children);
    return node;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
    return Math.max(low, Math.min(high, value));
}

/**
 * A function that runs `paint` before the next frame, once however often it is called.
 * @param {() => void} paint
 */
export function oncePerFrame(paint) {
    let waiting = false;
    return () => {
        if (waiting) return;
        waiting = true;
        requestAnimationFrame(() => {
            waiting = false;
            paint();
        });
    };
}
