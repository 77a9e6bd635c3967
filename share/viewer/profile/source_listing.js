// A source file with the cost of each line in the margin.
/** @import { LineCost, LineCosts, Scope, Source } from "../data/types.js" */
import { element, fill } from "../core/dom.js";
import { baseName, percent, quantity } from "../core/format.js";
import { loader } from "../core/loader.js";
import { VirtualList } from "../core/virtual_list.js";
import { notice } from "../core/widgets.js";
import { highlight } from "./highlight.js";

const LINE_HEIGHT = 20;

export class SourceListing {
    #path = "";
    #current = 0;
    /** @type {string[]?} Without the text, only the lines that have a cost are listed. */
    #text = null;
    /** @type {LineCosts?} */
    #costs = null;
    /** @type {Map<number, LineCost>} */
    #byLine = new Map();
    #highest = 0;
    #heading = element("div", "heading");
    #remark = notice();

    /** @param {Source} source */
    constructor(source) {
        this.list = new VirtualList(
            { class: "list", tabindex: 0, role: "region", "aria-label": "Source" },
            LINE_HEIGHT,
            (first, end) =>
                Array.from({ length: end - first }, (_, i) => this.#lineNode(first + i)),
        );
        this.node = element("section", "listing", this.#heading, this.#remark, this.list.node);
        this.load = loader(
            this.node,
            (/** @type {Scope} */ scope, /** @type {string} */ path) =>
                Promise.all([
                    path,
                    path ? source.text(path) : null,
                    path ? source.lines(scope, path) : null,
                ]),
            (loaded) => this.#take(...loaded),
        );
    }

    /**
     * @param {string} path
     * @param {string[]?} text
     * @param {LineCosts?} costs
     */
    #take(path, text, costs) {
        [this.#path, this.#text, this.#costs] = [path, text, costs];
        const lines = costs?.lines ?? [];
        this.#byLine = new Map(lines.map((cost) => [cost[0], cost]));
        this.#highest = lines.reduce((highest, [, inclusive]) => Math.max(highest, inclusive), 0);
        this.#heading.hidden = !path;
        fill(
            this.#heading,
            element("span", "number", "Incl."),
            element("span", "number", "Excl."),
            element("b", { title: path }, baseName(path)),
            element("span", "muted", "over all call paths"),
        );
        this.#remark.hidden = !!text;
        this.#remark.textContent = path
            ? `There is no copy of ${path} here.`
            : "No source line is known for this row. Compile with -g to get lines.";
    }

    /**
     * @param {Scope} scope
     * @param {string} path Empty for none.
     * @param {number} line 0 for the costliest.
     */
    async show(scope, path, line) {
        this.#current = line;
        await this.load(scope, path);
        const lines = this.#costs?.lines ?? [];
        this.#current ||= lines.reduce((a, b) => (b[2] > a[2] ? b : a), [0, 0, 0])[0];
        const index = this.#text ? this.#current - 1 : lines.findIndex(([n]) => n >= this.#current);
        this.list.show(this.#text?.length ?? lines.length);
        this.list.node.scrollTop = (index - Math.floor(this.list.pageLength / 4)) * LINE_HEIGHT;
    }

    /** @param {number} index */
    #lineNode(index) {
        const number = this.#text ? index + 1 : (this.#costs?.lines[index]?.[0] ?? 0);
        const [, inclusive, exclusive] = this.#byLine.get(number) ?? [number, 0, 0];
        const { metric, total } = this.#costs ?? {};
        const margin = [inclusive, exclusive].map((value) =>
            value && metric && total
                ? element(
                      "span",
                      { class: "number", title: quantity(value, metric.unit) },
                      percent(value, total),
                  )
                : element("span", "number"),
        );
        return element(
            "div",
            {
                class: "code-line",
                "aria-current": number === this.#current,
                "--heat": inclusive ? Math.sqrt(inclusive / this.#highest) : 0,
            },
            margin,
            element("span", "line-number", String(number)),
            element("code", {}, highlight(this.#text?.[index] ?? "", this.#path)),
        );
    }
}
