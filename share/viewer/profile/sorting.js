// The column that a table is sorted by. The URL names it, after a minus if it is reversed.
import { state } from "../core/state.js";

/**
 * @param {string} usual The column that sorts the table until another is chosen.
 * @param {string} chosen
 */
export function sorting(usual, chosen = state.get("sort")) {
    const text = chosen || usual;
    return { column: text.replace(/^-/, ""), sign: text.startsWith("-") ? -1 : 1 };
}

/**
 * A second click on a heading reverses the order.
 * @param {string} clicked
 * @param {string} usual
 */
export function sortBy(clicked, usual) {
    const { column, sign } = sorting(usual);
    const sort = clicked === column && sign > 0 ? `-${clicked}` : clicked;
    state.set({ sort: sort === usual ? "" : sort });
}

/**
 * Numbers descend and texts ascend, unless reversed.
 * @param {boolean} isText
 * @param {number} sign
 */
export function direction(isText, sign) {
    return isText === sign > 0 ? "ascending" : "descending";
}
