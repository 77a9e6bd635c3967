// Usage: node scenarios.js SCENARIO[,SCENARIO...] URL [ARGUMENT...]
// What a user does in the viewer, and must then see. browser.bats supplies the databases.
import assert from "node:assert/strict";
import {
    canvasHas,
    colorOf,
    press,
    runScenarios,
    see,
    SELECTED,
    shown,
    tab,
    urlHas,
} from "./steps.js";

const ODD_NAME = "</svg><script>alert(1)</script>";

const scenarios = {
    async ranks(page) {
        await tab(page, "Ranks");
        await see(page, "p", "Work over 4 ranks");
        assert.equal(await shown(page, "tbody tr").count(), 8);
        await see(page, "tbody tr:first-child", "rank 0 thread 0");
        await shown(page, "th button").getByText("work").click();
        await see(page, "tbody tr:first-child", "rank 3");
    },

    async timeline(page) {
        await see(page, ".legend", "MPI_Allreduce");
        await shown(page, ".preview").click();
        await see(page, ".extent", "8 threads");
        const waitColor = await colorOf(page, "MPI_Allreduce");
        for (const canvas of [".chart", ".band", ".depth-view"])
            await canvasHas(page, canvas, waitColor);
        await see(page, ".blame", "others run");

        await press(page, "]", "[", "[", "[", "[", "[", "[", "]");
        await see(page, ".totals li", /step\s*(99|100)\./);
        await canvasHas(page, ".chart", waitColor, false);
        await press(page, "c");
        await see(page, ".totals li", /^work/);

        const { x, y, width, height } = await shown(page, ".chart").boundingBox();
        await page.mouse.click(x + width / 2, y + height - 10);
        await see(page, ".call-stack h3", "rank 3 thread 1");
        await see(page, "h3", /Depth view.*rank 3 thread 1/);
        await page.mouse.wheel(0, -600);
        await urlHas(page, /\bt=[\d.]+:[\d.]+/);
        const zoomed = page.url();
        await page.mouse.down();
        await page.mouse.move(x + width / 3, y + height - 10);
        await page.mouse.up();
        await page.waitForURL((url) => url.href !== zoomed);

        await page.getByLabel("Ranks").fill("1-2");
        await press(page, "Enter");
        await see(page, ".extent", "4 threads");
        await page.getByLabel("Ranks").fill("many");
        await press(page, "Enter");
        await page.getByRole("alert").getByText("many").waitFor();
        await page.goBack();
        await shown(page, ".frame").filter({ hasText: "step" }).click();
        await see(page, SELECTED, "step");
        await see(page, ".spread", "Over 2 ranks");
    },

    async sketch(page) {
        let release;
        const held = new Promise((resolve) => (release = resolve));
        await page.route(/api\/tile.*rows=430/, (route) => held.then(() => route.continue()));
        await tab(page, "Timeline");
        await canvasHas(page, ".chart", await colorOf(page, "MPI_Allreduce"));
        const whole = page.waitForResponse(/rows=430/);
        release();
        assert.ok((await whole).ok());
    },

    async pictureFirst(page) {
        const [address, events] = [page.url().split("#")[0], []];
        await page.goto("about:blank"); // The summary fetches a tile too.
        page.on("request", (request) => /api\/blame/.test(request.url()) && events.push("blame"));
        page.on("response", (answer) => /api\/tile/.test(answer.url()) && events.push("tile"));
        await page.goto(`${address}#view=timeline`);
        await see(page, ".blame", "others run");
        assert.equal(events[0], "tile");
    },

    /** Each text is a number, and what C's printf makes of it. */
    async rounding(page, ...pairs) {
        for (const [number, text] of pairs.map((pair) => pair.split(" "))) {
            const forms = await page.evaluate(async (value) => {
                const { percent, quantity } = await import(
                    new URL("core/format.js", location.href)
                );
                return [percent(value, 100), quantity(value, "seconds")];
            }, Number(number));
            assert.deepEqual(forms, [`${text}%`, `${text} s`]);
        }
    },

    async tables(page, pairPercent) {
        await see(page, "h1", "weave");
        await press(page, "3");
        await see(page, SELECTED, "pair_energy");
        await see(page, SELECTED, `${pairPercent}%`);
        await see(page, ".spread", "Over 4 ranks");
        await press(page, "x");
        assert.equal(await shown(page, ".list .row").count(), 1);
        await press(page, "ArrowRight");
        await see(page, ".row", "main");
        await press(page, "ArrowDown", "/");
        await page.keyboard.type("OPAL");
        await see(page, SELECTED, "opal_progress");
        await see(page, "[role=status]", "1 of 1");

        await tab(page, "Bottom-up");
        await see(page, SELECTED, "pair_energy");
        await press(page, "h");
        await see(page, ".row.hot", "main");
        await tab(page, "Flat");
        await shown(page, "button").getByText("Modules").click();
        await see(page, ".row .name", "libmpi.so.40");

        await tab(page, "Flame graph");
        await see(page, ".about", "The whole profile");
        await press(page, "ArrowDown", "ArrowDown", "Enter");
        await see(page, ".about h2", "step");
        await urlHas(page, /zoom=\d/);
    },

    async url(page) {
        await tab(page, "Bottom-up");
        await see(page, SELECTED, "pair_energy");
        await press(page, "ArrowRight");
        await see(page, ".row[aria-level='2']", "compute");
        await press(page, "ArrowDown", "t");
        await urlHas(page, /row=\d+\.\d+.*theme=dark/);
        await page.reload();
        await see(page, SELECTED, "compute");
        assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");

        await press(page, "2");
        await see(page, ".extent", "8 threads");
        await press(page, "w", "w");
        await page.getByText("Profile this window").click();
        await see(page, SELECTED, "pair_energy");
        await page.locator(".top .chip").waitFor();
        await page.goBack();
        await see(page, ".extent", "ms");
        await page.locator(".top .chip").waitFor({ state: "hidden" });
    },

    async names(page) {
        await see(page, ".item", ODD_NAME);
        await tab(page, "Timeline");
        await see(page, ".shares", ODD_NAME);
        await tab(page, "Flat");
        await shown(page, ".row").filter({ hasText: ODD_NAME }).click();
        await see(page, ".about h2", ODD_NAME);
        assert.equal(await page.locator("body script").count(), 0);
    },

    async source(page) {
        await shown(page, ".item")
            .filter({ hasText: /^two_loops.c:8/ })
            .last()
            .click();
        await see(page, ".code-line[aria-current=true]", /%.*<img src=x onerror=alert\(1\)>/);
        assert.equal(await page.locator("main img").count(), 0);
        await shown(page, ".check").filter({ hasText: "Instructions" }).click();
        await see(page, ".instruction", /%[0-9a-f]+ +\S/);
        await tab(page, "Summary");
        await see(page, ".item .badge", "scalar");
        await tab(page, "Timeline");
        await see(page, ".notice", "no traces");
        await tab(page, "Top-down");
        await see(page, ".row.hot", "heavy");
        await see(page, ".row .badge", "scalar");
        await see(page, ".code-line", "SPIN(3000000)");
    },

    async memory(page) {
        await see(page, "dd", "resident at the peak");
        await tab(page, "Timeline");
        const chart = shown(page, ".memory-chart");
        const { width } = await chart.boundingBox();
        await chart.hover({ position: { x: width - 20, y: 20 } });
        assert.match(await page.locator(".tooltip").innerText(), /peaks\): [78]\d\.\d MiB/);
    },

    async messages(page, picture) {
        await tab(page, "Messages");
        await see(page, ".plain tr", /MPI_Send720.*0 B to 10 B/);
        const map = shown(page, ".heat-map canvas");
        const opacities = () =>
            map.evaluate((/** @type {any} */ canvas) =>
                [...canvas.getContext("2d").getImageData(0, 0, 3, 3).data].filter(
                    (_, i) => i % 4 === 3,
                ),
            );
        const byBytes = await opacities();
        assert.deepEqual([byBytes[0], byBytes[5], byBytes[1] < 255], [0, 255, true]);
        await map.hover({ position: { x: 320, y: 192 } });
        await see(page, ".reading", "From rank 1 to rank 2: 246 messages, 2.54 KiB");
        if (picture) await page.screenshot({ path: picture });
        await shown(page, ".heat-map button").filter({ hasText: "Messages" }).click();
        assert.equal((await opacities())[1], 255);
    },

    async exported(page) {
        await see(page, ".omissions", "8 of 8 threads");
        await tab(page, "Timeline");
        await canvasHas(page, ".chart", await colorOf(page, "MPI_Allreduce"));
        await shown(page, ".frame").filter({ hasText: "step" }).click();
        await see(page, SELECTED, "step");
    },
};

await runScenarios(scenarios);
