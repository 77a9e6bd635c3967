// A source file with the cost of each line in the margin, and on request the hot loops'
// instructions below their lines.
/** @import { Instruction, LineCost, LineCosts, Scope, Source } from "../data/types.js" */
import { element, fill } from "../core/dom.js";
import { percent, quantity } from "../core/format.js";
import { loader } from "../core/loader.js";
import { briefPath } from "../core/names.js";
import { state } from "../core/state.js";
import { VirtualList } from "../core/virtual_list.js";
import { notice, stateSwitch } from "../core/widgets.js";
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
    /** @type {(number | Instruction)[]} What is listed: a line's number, or an instruction. */
    #rows = [];
    #switch = stateSwitch(
        "instructions",
        ["1", ""],
        "Instructions",
        "Show hot loops' machine code",
    );
    #heading = element("div", "heading");
    #remark = notice();

    /** @param {Source} source */
    constructor(source) {
        this.list = new VirtualList(
            {
                class: "list",
                tabindex: 0,
                role: "region",
                "data-scrolls": "",
                "aria-label": "Source",
            },
            LINE_HEIGHT,
            (first, end) =>
                Array.from({ length: end - first }, (_, i) => this.#rowNode(this.#rows[first + i])),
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
        let shown = state.get("instructions");
        state.watch(() => {
            if (shown === state.get("instructions")) return;
            shown = state.get("instructions");
            this.#layOut();
        });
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
            element("span", "margin", "Inclusive"),
            element("span", "margin", "Exclusive"),
            element("b", { title: path }, briefPath(path)),
            element("span", "muted", "over all call paths"),
            !!costs?.instructions.length && this.#switch,
        );
        this.#remark.hidden = !!text;
        this.#remark.textContent = path
            ? `There is no copy of ${path} here.`
            : "No source line is known for this row.";
    }

    /**
     * @param {Scope} scope
     * @param {string} path Empty for none.
     * @param {number} line 0 for the costliest.
     */
    async show(scope, path, line) {
        this.#current = line;
        if (!(await this.load(scope, path))) return;
        const lines = this.#costs?.lines ?? [];
        this.#current ||= lines.reduce((a, b) => (b[2] > a[2] ? b : a), [0, 0, 0])[0];
        this.#layOut();
    }

    #layOut() {
        /** @type {Map<number, Instruction[]>} */
        const below = new Map();
        for (const instruction of state.get("instructions")
            ? (this.#costs?.instructions ?? [])
            : []) {
            const [line] = instruction;
            if (!below.has(line)) below.set(line, []);
            below.get(line)?.push(instruction);
        }
        const numbers =
            this.#text?.map((_, i) => i + 1) ??
            [...new Set([...this.#byLine.keys(), ...below.keys()])].sort((a, b) => a - b);
        this.#rows = numbers.flatMap((number) => [number, ...(below.get(number) ?? [])]);
        const index = this.#rows.findIndex(
            (row) => typeof row === "number" && row >= this.#current,
        );
        this.list.show(this.#rows.length);
        this.list.node.scrollTop = (index - Math.floor(this.list.pageLength / 4)) * LINE_HEIGHT;
    }

    /** @param {number} value */
    #costNode(value) {
        const { metric, total } = this.#costs ?? {};
        const figures = !!(value && metric && total) && [
            element("span", "number", quantity(value, metric.unit)),
            element("span", "number muted", percent(value, total)),
        ];
        return element("span", "margin", figures);
    }

    /** @param {number} cost */
    #heat(cost) {
        return cost ? Math.sqrt(cost / Math.max(cost, this.#highest)) : 0;
    }

    /** @param {Instruction} instruction */
    #instructionNode([, cost, address, text, stride]) {
        return element(
            "div",
            { class: "code-line instruction", "--heat": this.#heat(cost) },
            [0, cost].map((value) => this.#costNode(value)),
            element("span", "line-number"),
            element(
                "code",
                {},
                element("span", "muted", `${address}  `),
                text,
                stride && element("span", "comment", `  # ${stride}`),
            ),
        );
    }

    /** @param {number | Instruction} row */
    #rowNode(row) {
        if (typeof row !== "number") return this.#instructionNode(row);
        const [, inclusive, exclusive] = this.#byLine.get(row) ?? [row, 0, 0];
        return element(
            "div",
            {
                class: "code-line",
                "aria-current": row === this.#current,
                "--heat": this.#heat(inclusive),
            },
            [inclusive, exclusive].map((value) => this.#costNode(value)),
            element("span", "line-number", String(row)),
            element("code", {}, highlight(this.#text?.[row - 1] ?? "", this.#path)),
        );
    }
}
