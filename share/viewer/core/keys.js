// Keys work wherever the focus is, unless the control that has it needs them.

/** @typedef {(event: KeyboardEvent) => void} KeyHandler */

/** @type {[controls: string, keys: RegExp][]} */
const OWN_KEYS = [
    ["input:not([type=checkbox], [type=range])", /./],
    ["select, [type=range], [role=separator]", /^(Arrow|Home|End)/],
    ["[data-scrolls]", /^(Arrow|Home|End|Page)/],
    ["a, button, input, select", /^(Enter| )$/],
];
const SCROLL_STEP = 40;

/**
 * Calls the handler that `keys` has for a key press, unless the browser has a use for it.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} keys
 * @returns {KeyHandler}
 */
export function keymap(keys) {
    return (event) => {
        const target = /** @type {Element} */ (event.target);
        if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
        if (OWN_KEYS.some(([controls, own]) => target.matches(controls) && own.test(event.key)))
            return;
        if (!Object.hasOwn(keys, event.key)) return;
        event.preventDefault();
        keys[event.key](event);
    };
}

/** @param {HTMLElement} node */
export function scrollKeys(node) {
    return {
        ArrowDown: () => node.scrollBy(0, SCROLL_STEP),
        ArrowUp: () => node.scrollBy(0, -SCROLL_STEP),
        PageDown: () => node.scrollBy(0, node.clientHeight - SCROLL_STEP),
        PageUp: () => node.scrollBy(0, SCROLL_STEP - node.clientHeight),
        Home: () => node.scrollTo(0, 0),
        End: () => node.scrollTo(0, node.scrollHeight),
    };
}
