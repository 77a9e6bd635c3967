// From the summary to what lies behind it. See runScenarios for the usage.
import assert from "node:assert/strict";
import {
    bookmark,
    canvasHas,
    choose,
    click,
    colorOf,
    miss,
    runScenarios,
    search,
    see,
    SELECTED,
    shown,
    tab,
} from "./steps.js";

const LINE = ".code-line[aria-current=true]";
const card = (title) => `.card:has(h2:text-matches("^${title}"))`;

/** Follows each link from the keyboard, to a row or line of its own that shows the same figures. */
async function followItems(page, selector) {
    await see(page, selector, "%");
    const items = await shown(page, selector).all();
    const places = new Set();
    for (const item of items) {
        await item.waitFor();
        const [amount, share] = await item.locator(".number").allTextContents();
        const href = await item.getAttribute("href");
        await item.press("Enter");
        const landing = href.includes("view=source") ? LINE : SELECTED;
        await see(page, landing, amount + share);
        const name = await shown(
            page,
            landing === LINE ? `.heading b, ${LINE}` : ".about",
        ).allTextContents();
        places.add(name.join());
        await page.goBack();
    }
    assert.equal(places.size, items.length);
}

await runScenarios({
    async rows(page) {
        for (const title of ["Hot path", "Functions", "Lines"])
            await followItems(page, `${card(title)} .item:nth-of-type(-n+4)`);
    },

    async imbalance(page) {
        const wait = await colorOf(page, "MPI_Allreduce", ".legend");
        const work = await colorOf(page, "pair_energy", ".legend");
        await click(page, ".sentence", "rank 3 has 1.8x its time in pair_energy");
        await see(page, SELECTED, "pair_energy");
        await see(page, ".row[aria-level='2']", "compute");
        await see(page, ".spread", "Over 4 ranks");
        await see(page, ".listing", "md.cpp");
        await see(page, ".moments h3", "When pair_energy ran");
        await canvasHas(page, ".moments canvas", work);
        await canvasHas(page, ".moments canvas", wait, false);

        await click(page, ".moments button");
        await see(page, ".chip", "pair_energy");
        await see(page, ".frame[aria-current=true]", "pair_energy");
        await canvasHas(page, ".chart", wait, false);
        await click(page, ".chip");
        await canvasHas(page, ".chart", wait);

        await tab(page, "Summary");
        await click(page, ".advice a", "The ranks");
        await see(page, "tr[aria-current=true]", "rank 3 thread 0");
        await miss(page, "tr[aria-current=true]", /rank [012]/);
    },

    /** The first group of `said`, a pattern for the sentence, must be in what the click marks. */
    async finding(page, said, item) {
        const pattern = new RegExp(said);
        await see(page, ".sentence", pattern);
        const sentence = shown(page, ".sentence").filter({ hasText: pattern }).first();
        const [, figure] = pattern.exec(await sentence.textContent());
        await sentence.press("Enter");
        const marked = `:is(${SELECTED}, ${LINE}, tr[aria-current=true])`;
        await see(page, `${marked}:has-text("${item}")`, figure);
    },

    async bare(page) {
        await bookmark(page, "view=source&metric=Bytes+Leaked");
        await see(page, ".files", /6\d\.\d% has no source lines/);
    },

    async program(page) {
        await click(page, `${card("Programs")} .item`, "python3");
        await see(page, SELECTED, /python3\.\d+/);
    },

    /** Thirty files have been written, of 1 byte to 1 MiB, with long names. */
    async everyFile(page) {
        await tab(page, "Files");
        await see(page, "tbody tr");
        assert.equal(await shown(page, "tbody tr:has-text('.dat')").count(), 30);
        assert.ok(await page.getByLabel("Metric").isHidden());
        assert.ok(
            await shown(page, ".card").evaluate((node) => node.scrollWidth <= node.clientWidth),
        );
        await click(page, "th button", "rate");
        await see(page, "th[aria-sort=ascending]", "rate");
        const rates = (await shown(page, "td:text-matches('B/s$')").allTextContents()).map(
            (text) => parseFloat(text) * 1024 ** "BKMGT".indexOf(text.split(" ")[1][0]),
        );
        assert.ok(rates.length >= 30);
        assert.deepEqual(
            rates,
            [...rates].sort((a, b) => a - b),
        );
    },

    /** At first every thread works. */
    async window(page) {
        const wait = await colorOf(page, "MPI_Allreduce", ".legend");
        await canvasHas(page, ".preview canvas", wait);
        await page.evaluate(() => (location.hash = "time=0:0.02"));
        await miss(page, ".legend", "MPI_Allreduce");
        await canvasHas(page, ".preview canvas", await colorOf(page, "pair_energy", ".legend"));
        await canvasHas(page, ".preview canvas", wait, false);
        await tab(page, "Timeline");
        await see(page, ".totals h3", "All in view");
        await canvasHas(page, ".band", wait);
        await canvasHas(page, ".chart", wait, false); // All outside the window is veiled.
        await page.locator(".top .chip").click();
        await canvasHas(page, ".chart", wait);
    },

    async fixed(page) {
        await bookmark(page, "view=timeline&ranks=1&time=0:1");
        await see(page, ".unavailable", "Window: fixed in this file");
        await see(page, ".extent", "8 threads");
        const remarks = await page.locator(".top .unavailable").allTextContents();
        assert.deepEqual(remarks, ["Ranks: fixed in this file", "Threads: fixed in this file"]);
        assert.ok(await page.locator(".top .chip").isHidden());
    },

    async leaks(page) {
        await followItems(page, `${card("Leaks")} .item`);
        await see(page, ".item", /right\/util.h:3.*1.00 MiB/);
        await click(page, `${card("Leaks")} .item`, "left/util.h:3");
        await see(page, LINE, "2.00 MiB");
        assert.equal(await page.getByLabel("Metric").inputValue(), "Bytes Leaked");
        await see(page, ".file-row[aria-selected=true]", "left/util.h");
        await see(page, ".file-row", "right/util.h");
        await miss(page, ".files", "no source lines");

        await tab(page, "Flat");
        await see(page, ".row", /Field::smooth ‹double›.*8.00 MiB/);
        await see(page, ".row", /Field::smooth ‹float›.*4.00 MiB/);
        await search(page, "Field::smooth");
        await see(page, "[role=status]", "1 of 2");
        await click(page, ".row", "from_right");
        await tab(page, "Source");
        await see(page, ".file-row[aria-selected=true]", "right/util.h");
    },

    async files(page) {
        await tab(page, "Files");
        await click(page, "tr:has-text('written.txt') a", "lookalikes.cpp");
        await see(page, LINE, "file");
    },

    async empty(page) {
        await page.getByLabel("Metric").selectOption("Bytes Leaked");
        await choose(page, "Threads", "1");
        for (const name of ["Top-down", "Flame graph", "Source"]) {
            await tab(page, name);
            await see(page, ".notice", "Nothing was recorded");
            await miss(page, ".notice", "-g");
        }
    },

    async gpu(page) {
        await followItems(page, `${card("GPU kernels")} .item`);
        await click(page, `${card("GPU copies")} .item`);
        await see(page, LINE, "%");
        await bookmark(page, "view=timeline&within=churn");
        await see(page, ".call-stack", /gpustream.*<gpu kernel>.*churn/);
    },

    async python(page) {
        await click(page, `${card("Lines")} .item`, "spin.py:3");
        await see(page, `${LINE} .keyword`, "pass");
        await see(page, `${LINE} .comment`, "# for ever");
    },
});
