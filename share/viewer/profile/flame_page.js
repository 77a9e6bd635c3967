/** @import { App, Page } from "../data/types.js" */
import { iconButton } from "../core/widgets.js";
import { Explorer } from "./explorer.js";
import { FlameGraph } from "./flame_graph.js";

/**
 * @param {App} app
 * @returns {Page}
 */
export function flamePage(app) {
    const graph = new FlameGraph((row) => explorer.select(row));
    const reset = iconButton("fit", "The whole graph (0)", () => graph.reset());
    /** @type {Explorer} */
    const explorer = new Explorer(app, graph, [reset]);
    return {
        node: explorer.node,
        keys: explorer.keys,
        sourcePlace: () => explorer.sourcePlace(),
        update() {
            graph.surface.redraw();
            explorer.update("calls");
        },
    };
}
