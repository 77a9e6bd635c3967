// A scrolling list of any length, which makes elements only for the items in sight.
/** @import { Attributes } from "./dom.js" */
import { clamp, element, fill, setAttributes } from "./dom.js";

const SPARE_ITEMS = 6;

export class VirtualList {
    count = 0;
    #range = [0, 0];
    #items = element("div", { class: "items", role: "presentation" });

    /**
     * @param {Attributes} attributes
     * @param {number} itemHeight
     * @param {(first: number, end: number) => HTMLElement[]} build
     */
    constructor(attributes, itemHeight, build) {
        this.itemHeight = itemHeight;
        this.build = build;
        this.node = element("div", { ...attributes, "--item": `${itemHeight}px` }, this.#items);
        this.node.addEventListener("scroll", () => this.#follow());
        new ResizeObserver(() => this.#follow()).observe(this.node);
    }

    get pageLength() {
        return Math.floor(this.node.clientHeight / this.itemHeight);
    }

    /** @param {number} count */
    show(count) {
        this.count = count;
        setAttributes(this.#items, { "--count": count });
        this.#range = [-1, -1];
        this.#follow();
    }

    /**
     * @param {number} index
     * @param {boolean} centered Whether an item that is out of sight comes to the middle.
     */
    scrollTo(index, centered) {
        const { node, itemHeight } = this;
        const top = index * itemHeight;
        const nearest = clamp(node.scrollTop, top + itemHeight - node.clientHeight, top);
        if (nearest === node.scrollTop) return;
        node.scrollTop = centered ? top - node.clientHeight / 2 : nearest;
        this.#follow();
    }

    #follow() {
        const top = Math.floor(this.node.scrollTop / this.itemHeight);
        const first = clamp(top - SPARE_ITEMS, 0, this.count);
        const end = clamp(top + this.pageLength + SPARE_ITEMS, 0, this.count);
        if (first === this.#range[0] && end === this.#range[1]) return;
        this.#range = [first, end];
        setAttributes(this.#items, { "--first": first });
        fill(this.#items, this.build(first, end));
    }
}
