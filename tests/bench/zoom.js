// Usage: node zoom.js URL
// Turns the wheel over the timeline at every frame, in and out, in time and over the lines, and
// prints a line for each thing measured: a label, a tab and the figure.
import { withPage } from "../browser.js";

const FRAMES_PER_SWEEP = 60;

/** Runs in the page. */
async function zoom(frames) {
    const chart = document.querySelector(".chart");
    const { x, y, width, height } = chart.getBoundingClientRect();
    const place = { clientX: x + width * 0.6, clientY: y + height * 0.4, cancelable: true };
    const intervals = [];
    let last = await new Promise(requestAnimationFrame);
    performance.clearResourceTimings();
    performance.setResourceTimingBufferSize(10_000);
    for (const [deltaY, shiftKey] of [
        [-25, false],
        [-50, true],
        [25, false],
        [50, true],
    ]) {
        for (let frame = 0; frame < frames; frame++) {
            chart.dispatchEvent(new WheelEvent("wheel", { ...place, deltaY, shiftKey }));
            const now = await new Promise(requestAnimationFrame);
            intervals.push(now - last);
            last = now;
        }
    }
    const tiles = performance
        .getEntriesByType("resource")
        .filter(({ name }) => !name.endsWith("rows=1"));
    return { intervals, tiles: tiles.map(({ duration }) => duration) };
}

function spread(milliseconds) {
    const sorted = milliseconds.sort((a, b) => a - b);
    const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1);
    return `median ${at(0.5)} ms, 95% within ${at(0.95)} ms, worst ${at(1)} ms, of ${sorted.length}`;
}

await withPage(`${process.argv[2]}#view=timeline`, async (page) => {
    await page.locator(".totals li").first().waitFor();
    console.log(`first picture\t${(await page.evaluate(() => performance.now())).toFixed(0)} ms`);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const { intervals, tiles } = await page.evaluate(zoom, FRAMES_PER_SWEEP);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const busy = metrics.find(({ name }) => name === "TaskDuration").value;
    console.log(`the page's CPU time\t${((1000 * busy) / intervals.length).toFixed(1)} ms a frame`);
    console.log(`between frames\t${spread(intervals)}`);
    console.log(`fetching a sharp tile\t${spread(tiles)}`);
});
