// The viewer on a small screen, and without a mouse. See runScenarios for the usage.
import assert from "node:assert/strict";
import { bookmark, click, press, runScenarios, see, SELECTED, shown, tab } from "./steps.js";

/** The texts of those elements that are cut short. */
function cutOff(page, selector) {
    return shown(page, selector).evaluateAll((nodes) =>
        nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent),
    );
}

const scrolled = (page, isDown) =>
    page.waitForFunction(
        (down) => document.querySelector("[data-shown=true]").scrollTop > 0 === down,
        isDown,
    );

await runScenarios({
    async layout(page) {
        await bookmark(page, "time=0.123456:2.123456");
        for (const height of [720, 590]) {
            await page.setViewportSize({ width: 1280, height });
            await tab(page, "Summary");
            await see(page, ".callee", /MPI_Allreduce \d+\.\d%/);
            assert.deepEqual(await cutOff(page, ".item :is(.what, .callee, .number)"), []);
            assert.ok((await page.locator(".top").boundingBox()).height < 50);

            await tab(page, "Timeline");
            await see(page, ".blame", "others run");
            await see(page, ".totals li", "%");
            assert.deepEqual(await cutOff(page, ".toolbar"), []);
            const bottom = await shown(page, ".side").evaluate((side) => {
                side.scrollTo(0, side.scrollHeight);
                return side.querySelector(".totals li:last-child").getBoundingClientRect().bottom;
            });
            assert.ok(bottom <= height);
        }
    },

    async keyboard(page) {
        await see(page, ".item", "step");
        await press(page, "PageDown");
        await scrolled(page, true);
        await page.getByLabel("Metric").focus();
        await press(page, "PageUp");
        await scrolled(page, false);
        await press(page, "3");
        await see(page, SELECTED, "pair_energy");
        await click(page, ".check", "Hide libraries");
        await see(page, SELECTED, "pair_energy");
        await press(page, "ArrowUp");
        await see(page, SELECTED, "compute");

        await press(page, "?", "2", "ArrowUp", "Escape");
        await see(page, SELECTED, "compute");

        // Late in the first step, only rank 3 still works.
        await bookmark(page, "view=timeline&cursor=3:0.092");
        await see(page, ".call-stack h3", "rank 1 thread 1");
        await shown(page, "[type=range]").focus();
        await press(page, "c");
        await see(page, ".totals li", /^work/);
        await click(page, ".segmented button", "Functions");
        await press(page, "ArrowDown");
        await see(page, ".call-stack h3", "rank 2 thread 0");
        await see(page, ".frame[aria-current=true]", "MPI_Allreduce");
        await see(page, ".others li", /find_neighbours|größe/);
    },
});
