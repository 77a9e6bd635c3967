// A canvas that follows its size, the screen's resolution and the theme. It draws in CSS pixels.
/** @import { Attributes } from "./dom.js" */
import { INK } from "./colors.js";
import { element, oncePerFrame } from "./dom.js";
import { qualifierLength } from "./names.js";

export const MIN_LABEL_WIDTH = 28;

export class Surface {
    /**
     * @param {Attributes} attributes
     * @param {(pen: CanvasRenderingContext2D) => void} paint
     * @param {() => void} [onResize]
     */
    constructor(attributes, paint, onResize) {
        this.node = element("canvas", attributes);
        this.pen = /** @type {CanvasRenderingContext2D} */ (this.node.getContext("2d"));
        this.style = getComputedStyle(this.node);
        this.width = 0;
        this.height = 0;
        this.paint = paint;
        this.redraw = oncePerFrame(() => this.draw());
        new ResizeObserver(([{ contentRect }]) => {
            this.width = Math.floor(contentRect.width);
            this.height = Math.floor(contentRect.height);
            if (this.width) onResize?.();
            this.draw();
        }).observe(this.node);
    }

    draw() {
        if (!this.width || !this.height) return;
        const { node, pen } = this;
        const [width, height] = [this.width, this.height].map((n) =>
            Math.round(n * devicePixelRatio),
        );
        if (node.width !== width || node.height !== height) Object.assign(node, { width, height });
        pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        pen.clearRect(0, 0, this.width, this.height);
        pen.font = `500 11.5px ${this.style.fontFamily}`;
        pen.textBaseline = "middle";
        pen.textAlign = "left";
        pen.imageSmoothingEnabled = false;
        this.paint(pen);
    }

    /** @param {string} name A variable of the theme. */
    color(name) {
        return this.style.getPropertyValue(`--${name}`);
    }

    /** @param {MouseEvent} event */
    pointOf(event) {
        const box = this.node.getBoundingClientRect();
        return { x: event.clientX - box.left, y: event.clientY - box.top };
    }

    /**
     * Writes as much of a function's name as fits, giving up its outer scopes first.
     * @param {string} name
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {string} color
     */
    label(name, x, y, width, color = INK) {
        if (width < MIN_LABEL_WIDTH) return;
        const { pen } = this;
        const room = width - 10;
        let text = pen.measureText(name).width > room ? name.slice(qualifierLength(name)) : name;
        while (text.includes("::") && pen.measureText(text).width > room)
            text = text.slice(text.indexOf("::") + 2);
        const excess = pen.measureText(text).width / room;
        if (excess > 1) {
            const kept = Math.floor(text.length / excess) - 2;
            if (kept < 3) return;
            text = text.slice(0, kept) + "…";
        }
        pen.fillStyle = color;
        pen.fillText(text, x + 5, y + 0.5, room);
    }
}
