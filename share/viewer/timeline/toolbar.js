// The timeline's controls.
/** @import { Tile } from "../data/tile.js" */
/** @import { App } from "../data/types.js" */
/** @import { Viewport } from "./viewport.js" */
import { clamp, element, setAttributes } from "../core/dom.js";
import { counted, duration, seconds, whole } from "../core/format.js";
import { keymap } from "../core/keys.js";
import { briefName } from "../core/names.js";
import { state } from "../core/state.js";
import { iconButton, segmented, stateChip, stateSwitch, unavailable } from "../core/widgets.js";
import { callDepth, isByActivity } from "./coloring.js";

/** @param {Viewport} viewport */
function profileButton(viewport) {
    function onclick() {
        const [from, to] = viewport.times;
        const time = [from, to].map((edge) => seconds(edge, (to - from) / 1000)).join(":");
        state.visit({ view: "top-down", time });
    }
    const title = "Limit the summary and the tables to the time in sight";
    return element("button", { title, onclick }, "Profile this window");
}

/**
 * @param {App} app
 * @param {Viewport} viewport
 * @param {() => number} depthAtCursor
 */
export function toolbar({ source, run }, viewport, depthAtCursor) {
    let deepest = 1;
    const colors = segmented(
        "Colour by",
        [
            ["", "Functions"],
            ["activity", "Work and waiting"],
        ],
        (color) => state.set({ color }),
    );
    const slider = element("input", {
        type: "range",
        min: 1,
        oninput: () => state.set({ depth: slider.value }),
    });
    const depth = element("span", "number depth");
    const automatic = element(
        "button",
        {
            title: "Show the innermost function of the program, or the library function that it called",
            onclick: () => state.set({ depth: callDepth() ? "" : depthAtCursor() }),
        },
        "Auto",
    );
    const step = run.thinnedStep ? `, a sample every ${duration(run.thinnedStep)}` : "";
    const extent = element("span", "muted extent stem");

    /** @param {number} steps */
    function deepen(steps) {
        state.set({ depth: clamp((callDepth() || depthAtCursor()) + steps, 1, deepest) });
    }

    return {
        node: element(
            "div",
            "toolbar",
            colors.node,
            element("label", "slider", "Depth", slider, depth),
            automatic,
            source.can("idle") &&
                run.idle > 0 &&
                !run.leftOutThreads && // Else the top bar has the switch.
                stateSwitch(
                    "idle",
                    ["show", ""],
                    `${whole(run.idle)} idle`,
                    "Show the idle threads too",
                ),
            stateChip(
                "within",
                "All else is faded. Click to end that.",
                (name) => `in ${briefName({ name })}`,
            ),
            extent,
            iconButton("minus", "Zoom out (s)", () => viewport.zoomTimes(2)),
            iconButton("plus", "Zoom in (w)", () => viewport.zoomTimes(0.5)),
            iconButton("fit", "The whole run (0)", () => viewport.reset()),
            source.can("time")
                ? profileButton(viewport)
                : unavailable("Window: fixed in this file", "export with --time"),
        ),
        keys: keymap({
            "[": () => deepen(-1),
            "]": () => deepen(1),
            c: () => state.set({ color: isByActivity() ? "" : "activity" }),
        }),
        /** @param {Tile?} tile */
        update(tile) {
            const [[from, to], [first, last]] = [viewport.times, viewport.lines];
            const part = last - first < viewport.lineCount ? `${whole(last - first)} of ` : "";
            deepest = Math.max(deepest, (tile?.maxDepth ?? 0) - 1);
            colors.show(isByActivity() ? "activity" : "");
            slider.max = String(deepest);
            slider.value = String(callDepth() || deepest);
            depth.textContent = String(callDepth() || "");
            setAttributes(automatic, { "aria-pressed": !callDepth() });
            extent.title = extent.textContent = tile
                ? `${duration(to - from)} × ${part}${counted(tile.lines, "thread")}${step}`
                : "";
        },
    };
}
