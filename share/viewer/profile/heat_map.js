// Who sends to whom: senders down, receivers across, and more traffic in a stronger colour.
/** @import { HeatMap } from "../data/types.js" */
import { clamp, element, fill, setAttributes } from "../core/dom.js";
import { counted, quantity } from "../core/format.js";
import { keymap } from "../core/keys.js";
import { segmented } from "../core/widgets.js";

const HINT = "Point at a cell for its numbers, or move to it with the arrow keys.";
/** The faintest cell must still differ from one without messages. */
const FAINTEST = 0.12;

/**
 * @param {HeatMap} map
 * @param {number} index Of a row or column.
 */
function ranksOf({ ranks, ranksPerCell }, index) {
    const first = index * ranksPerCell;
    const last = Math.min(first + ranksPerCell, ranks) - 1;
    return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

/**
 * @param {HeatMap} map
 * @param {string} name
 */
function axis(map, name) {
    const labels = ["0", name, String(map.ranks - 1)];
    return element(
        "div",
        `axis ${name} muted`,
        labels.map((label) => element("span", {}, label)),
    );
}

/** @param {HeatMap} map */
export function heatMap(map) {
    const side = Math.ceil(map.ranks / map.ranksPerCell);
    const byPosition = new Map(map.cells.map((cell) => [cell[0] * side + cell[1], cell]));
    const reading = element("p", { class: "reading", "aria-live": "polite" }, HINT);
    const scale = element("p", "scale muted");

    const outline = element("div", { class: "cell", hidden: "", "--side": side });
    let at = [0, 0];

    /** @param {number[]} cell */
    function point(cell) {
        const [row, column] = (at = cell.map((index) => clamp(Math.floor(index), 0, side - 1)));
        setAttributes(outline, { hidden: undefined, "--row": row, "--column": column });
        const [, , messages = 0, bytes = 0] = byPosition.get(row * side + column) ?? [];
        const amounts = `${counted(messages, "message")}, ${quantity(bytes, "bytes")}`;
        fill(reading, `From ${ranksOf(map, row)} to ${ranksOf(map, column)}: ${amounts}`);
    }

    const canvas = element("canvas", {
        width: side,
        height: side,
        role: "img",
        "aria-label": "Messages between ranks",
        tabindex: 0,
        onpointermove: ({ offsetX, offsetY, target }) =>
            point([offsetY, offsetX].map((offset) => (offset / target.clientWidth) * side)),
        onfocus: () => point(at),
        onkeydown: keymap({
            ArrowUp: () => point([at[0] - 1, at[1]]),
            ArrowDown: () => point([at[0] + 1, at[1]]),
            ArrowLeft: () => point([at[0], at[1] - 1]),
            ArrowRight: () => point([at[0], at[1] + 1]),
        }),
    });

    /** @param {string} unit */
    function paint(unit) {
        const field = unit === "bytes" ? 3 : 2;
        const most = map.cells.reduce((largest, cell) => Math.max(largest, cell[field]), 1);
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        pen.clearRect(0, 0, side, side);
        pen.fillStyle = getComputedStyle(document.body).getPropertyValue("--heat-color");
        for (const cell of map.cells) {
            pen.globalAlpha = FAINTEST + ((1 - FAINTEST) * cell[field]) / most;
            pen.fillRect(cell[1], cell[0], 1, 1);
        }
        const largest = unit === "bytes" ? quantity(most, "bytes") : counted(most, "message");
        fill(scale, "0", element("span", { "--faintest": `${100 * FAINTEST}%` }), largest);
        units.show(unit);
    }

    const units = segmented(
        "Colour by",
        [
            ["bytes", "Bytes"],
            ["messages", "Messages"],
        ],
        paint,
    );
    paint("bytes");
    const coarseness = map.ranksPerCell > 1 && ` A cell sums ${map.ranksPerCell} ranks each way.`;
    return element(
        "div",
        "card heat-map",
        element("div", "square", axis(map, "receiver"), axis(map, "sender"), canvas, outline),
        element(
            "div",
            {},
            element("h2", {}, "Who sends to whom"),
            element("p", "muted", "Point to point, by rank in MPI_COMM_WORLD.", coarseness),
            units.node,
            scale,
            reading,
        ),
    );
}
