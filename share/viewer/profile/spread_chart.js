// A bar for each rank or thread, with a line at their mean.
/** @import { Metric, Spread } from "../data/types.js" */
import { element, fill } from "../core/dom.js";
import { quantity, whole } from "../core/format.js";
import { state } from "../core/state.js";
import { Surface } from "../core/surface.js";
import { tooltip } from "../core/widgets.js";

const AXIS_HEIGHT = 18;
const NOTABLE_IMBALANCE = 1.2;

/**
 * A bar that stands for several peers is solid up to their least cost, and pale up to their most.
 * @param {Surface} surface
 * @param {Spread} spread
 */
function paintBars(surface, { lows, highs, mean, max }) {
    const { pen } = surface;
    const floor = surface.height - AXIS_HEIGHT;
    const slot = surface.width / highs.length;
    const width = slot > 4 ? Math.min(slot * 0.78, 64) : slot;
    const scale = max > 0 ? (floor - 4) / max : 0;
    pen.fillStyle = surface.color("accent");
    for (const values of [highs, lows]) {
        pen.globalAlpha = values === highs ? 0.4 : 1;
        pen.beginPath();
        values.forEach((value, i) =>
            pen.roundRect(
                slot * (i + 0.5) - width / 2,
                floor - value * scale,
                width,
                value * scale,
                [3, 3, 0, 0],
            ),
        );
        pen.fill();
    }
    pen.fillStyle = surface.color("border-strong");
    pen.fillRect(0, floor, surface.width, 1);
    pen.fillStyle = surface.color("text");
    for (let x = 0; x < surface.width; x += 7)
        pen.fillRect(x, Math.round(floor - mean * scale), 4, 1);
}

/**
 * @param {Surface} surface
 * @param {string[]} labels
 */
function paintLabels(surface, labels) {
    const { pen } = surface;
    const slot = surface.width / labels.length;
    const y = surface.height - 7;
    const last = labels[labels.length - 1];
    pen.fillStyle = surface.color("muted");
    if (pen.measureText(last).width + 6 < slot) {
        pen.textAlign = "center";
        labels.forEach((label, i) => pen.fillText(label, slot * (i + 0.5), y));
    } else {
        pen.fillText(labels[0], 0, y);
        pen.textAlign = "right";
        pen.fillText(last, surface.width, y);
    }
}

export function spreadChart() {
    /** @type {Spread?} */
    let spread = null;
    /** @type {Metric["unit"]} */
    let unit = "count";

    /** @param {MouseEvent} event */
    function hover(event) {
        if (!spread) return;
        const i = Math.floor((surface.pointOf(event).x / surface.width) * spread.highs.length);
        if (!(i in spread.highs)) return;
        const values = [...new Set([spread.lows[i], spread.highs[i]])].map((v) =>
            quantity(v, unit),
        );
        tooltip.show(
            event,
            element("b", {}, values.join(" to ")),
            element("div", "muted", spread.labels[i]),
        );
    }

    const surface = new Surface(
        {
            role: "img",
            "aria-label": "Cost in each rank or thread",
            onmousemove: hover,
            onmouseleave: tooltip.hide,
        },
        () => {
            if (!spread) return;
            paintBars(surface, spread);
            paintLabels(surface, spread.labels);
        },
    );
    const heading = element("h3");
    const figures = element("p", "figures");
    const node = element(
        "section",
        { class: "spread", hidden: "" },
        heading,
        surface.node,
        figures,
    );
    state.watch(surface.redraw);

    return {
        node,
        /**
         * @param {Spread?} data
         * @param {Metric} metric
         */
        show(data, metric) {
            spread = data && data.count > 1 && data.max > 0 ? data : null;
            unit = metric.unit;
            node.hidden = !spread;
            if (!spread) return;
            const { min, mean, max } = spread;
            const ratio = `max is ${(max / mean).toFixed(2)} × mean`;
            const badge = max / mean >= NOTABLE_IMBALANCE ? "badge warning" : "badge";
            fill(
                heading,
                `Over ${whole(spread.count)} ${spread.peers}`,
                element("span", badge, ratio),
            );
            fill(
                figures,
                Object.entries({ min, mean, max }).map(([label, value]) =>
                    element("span", {}, `${label} `, element("b", {}, quantity(value, unit))),
                ),
            );
            surface.redraw();
        },
    };
}
