// Zoom and search for the flame graph that `hpcreport --format svg` writes.
"use strict";

/**
 * @typedef {object} Box
 * @property {Element} element
 * @property {string} title
 * @property {string} name in lower case
 * @property {number} left percent of the whole graph
 * @property {number} width likewise
 * @property {number} top
 */

const MIN_LABELLED_PIXELS = 24;
const drawing = document.documentElement;
const details = /** @type {Element} */ (document.getElementById("details"));
const caption = `${details.textContent} Click to zoom, Escape to go back, / to search.`;

/** @type {Box[]} Callers come before what they call. */
const boxes = Array.from(document.querySelectorAll("#frames > svg"), (element) => {
    const title = element.firstChild?.textContent ?? "";
    const number = (/** @type {string} */ name) => parseFloat(element.getAttribute(name) ?? "");
    const name = title.slice(0, title.lastIndexOf(" (")).toLowerCase();
    return { element, title, name, left: number("x"), width: number("width"), top: number("y") };
});
let zoomed = boxes[0];
let status = caption;

/** @param {Box} target fills the width from now on */
function zoom(target) {
    zoomed = target;
    const middle = target.left + target.width / 2;
    const pixels = window.innerWidth / target.width;
    for (const { element, left, width, top } of boxes) {
        const above = top < target.top;
        const related = above
            ? left < middle && middle < left + width
            : Math.abs(left + width / 2 - middle) < target.width / 2;
        element.classList.toggle("outside", !related);
        if (!related) continue;
        element.classList.toggle("caller", above);
        element.classList.toggle("narrow", width * pixels < MIN_LABELLED_PIXELS);
        element.setAttribute("x", `${above ? 0 : (100 * (left - target.left)) / target.width}%`);
        element.setAttribute("width", `${above ? 100 : (100 * width) / target.width}%`);
    }
}

/** @param {string} text marks the frames whose names contain it */
function search(text) {
    let share = 0;
    let coveredUntil = 0; // A match below another is counted once.
    for (const { element, name, left, width } of boxes) {
        const matches = text !== "" && name.includes(text.toLowerCase());
        element.classList.toggle("match", matches);
        if (matches && left + width / 2 > coveredUntil) {
            share += width;
            coveredUntil = left + width;
        }
    }
    status = text ? `The frames that match cover ${share.toFixed(2)}% of the graph.` : caption;
    details.textContent = status;
}

/** @returns {HTMLInputElement} */
function addSearchField() {
    const holder = document.createElementNS(drawing.namespaceURI, "foreignObject");
    holder.setAttribute("y", "6");
    holder.setAttribute("width", "99%");
    holder.setAttribute("height", "32");
    const input = /** @type {HTMLInputElement} */ (
        document.createElementNS("http://www.w3.org/1999/xhtml", "input")
    );
    input.type = "search";
    input.placeholder = input.ariaLabel = "Search functions";
    input.addEventListener("input", () => search(input.value));
    holder.append(input);
    drawing.append(holder);
    return input;
}

const field = addSearchField();
for (const box of boxes) {
    box.element.addEventListener("click", () => zoom(box));
    box.element.addEventListener("mouseenter", () => (details.textContent = box.title));
    box.element.addEventListener("mouseleave", () => (details.textContent = status));
}
window.addEventListener("resize", () => zoom(zoomed));
window.addEventListener("keydown", (event) => {
    // A name such as operator/ may hold the key that starts a search, but never begins with it.
    const isTyping = event.target === field && field.selectionStart !== 0;
    if (event.key === "Escape" || event.key === "Enter") field.blur();
    if (event.key === "Escape") {
        field.value = "";
        search("");
        zoom(boxes[0]);
    } else if (event.key === "/" && !isTyping) {
        event.preventDefault();
        field.focus();
        field.select();
    }
});
drawing.setAttribute("width", "100%");
zoom(zoomed);
search("");
