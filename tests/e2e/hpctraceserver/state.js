// What the viewer keeps while other things change. See runScenarios for the usage.
import assert from "node:assert/strict";
import {
    bookmark,
    canvasHas,
    choose,
    click,
    colorOf,
    miss,
    press,
    runScenarios,
    search,
    see,
    SELECTED,
    shown,
    tab,
    urlHas,
} from "./steps.js";

const FIRST = ".row[aria-rowindex='2']";

await runScenarios({
    /** Rank 2 mostly waits and rank 3 hardly does, so their rows come in different orders. */
    async selection(page) {
        for (const name of ["Bottom-up", "Top-down"]) {
            await tab(page, name);
            await choose(page, "Ranks", "2");
            await see(page, ".spread", "Over 2 threads");
            await search(page, "opal_progress");
            await see(page, SELECTED, /opal_progress.*48\.\d%/);
            await press(page, "Escape");
            await choose(page, "Ranks", "3");
            await see(page, SELECTED, /opal_progress.*\D\d\.\d%/);
        }
        await click(page, ".check", "Hide libraries");
        await see(page, SELECTED, "md.cpp:108");
        await see(page, ".stand-in", /opal_progress has no row.*nearest above/);
        await click(page, ".check", "Hide libraries");
        await see(page, SELECTED, "opal_progress");
        await miss(page, ".stand-in");
        await choose(page, "Ranks", " All ");
        await see(page, ".spread", "Over 4 ranks");
        await see(page, SELECTED, "opal_progress");

        // Source has a switch of its own, which neither follows the tables' nor moves the summary.
        await click(page, ".check", "Hide libraries");
        await see(page, SELECTED, "md.cpp:108");
        await tab(page, "Source");
        await see(page, ".code-line[aria-current=true]", "108");
        await miss(page, ".file-row", "mpi.c");
        await click(page, ".check", "Hide libraries");
        await see(page, ".file-row", "mpi.c");
        await tab(page, "Summary");
        await see(page, ".item", /md.cpp:108.*MPI_Allreduce/);
    },

    async cursor(page) {
        await tab(page, "Timeline");
        await see(page, ".extent", "8 threads");
        await press(page, ...Array(5).fill("ArrowDown"), ...Array(6).fill("W"));
        await see(page, ".extent", "1 of 8 threads");
        for (const [label, list, count] of [
            ["Ranks", "2-3", 4],
            ["Threads", "1", 2],
        ]) {
            await choose(page, label, list);
            await see(page, ".extent", `1 of ${count} threads`);
            await see(page, ".call-stack h3", "rank 2 thread 1");
        }
        await press(page, "0");
        await see(page, ".extent", "× 2 threads");
        await see(page, ".call-stack h3", "rank 2 thread 1");
    },

    /** MPI's helpers of rank 0 come to stand before the cursor's line. */
    async idle(page) {
        await tab(page, "Timeline");
        await see(page, ".extent", "threads");
        await press(page, ...Array(6).fill("W"), "Shift+ArrowDown");
        await see(page, ".call-stack h3", "rank 1");
        const [thread] = /rank 1 thread \d+/.exec(
            await shown(page, ".call-stack h3").textContent(),
        );
        const count = Number(/1 of (\d+)/.exec(await shown(page, ".extent").textContent())[1]);
        await page.getByRole("checkbox", { name: "idle" }).check();
        await see(page, ".extent", new RegExp(`× 1 of (?!${count} )`));
        await see(page, ".call-stack h3", thread);
    },

    async sorting(page) {
        await page.setViewportSize({ width: 1280, height: 260 });
        await tab(page, "Flat");
        await see(page, SELECTED, "pair_energy");
        await press(page, "End");
        await click(page, ".head button", "Name");
        await see(page, FIRST, "find_neighbours");
        assert.equal(await shown(page, ".table .list").evaluate((list) => list.scrollTop), 0);
        await click(page, ".head button", "Name");
        await see(page, FIRST, "step");
        await page.setViewportSize({ width: 1440, height: 860 });

        await tab(page, "Ranks");
        await shown(page, "th button").getByText("work").press("Enter");
        await see(page, "tbody tr:first-child", "rank 3");
        await press(page, "Enter");
        await see(page, "tbody tr:first-child", "rank 2");
    },

    /** Of 1,024 functions that cost the same, the first answer leaves some out. */
    async manyRows(page) {
        await bookmark(page, "view=flat&metric=IO+Bytes+Written");
        await see(page, SELECTED, "descend");
        await click(page, ".head button", "Name");
        await see(page, FIRST, "a0000");
        assert.ok((await shown(page, ".table").getAttribute("aria-rowcount")) > 1025);
        await search(page, "d3333");
        await see(page, SELECTED, "d3333");
        await urlHas(page, /find=d3333/);
        await press(page, "Escape");
        await urlHas(page, /^(?!.*find=)/);
        await page.reload();
        await see(page, SELECTED, "d3333");
    },

    /** There are more ranks than a table has rows. */
    async manyRanks(page) {
        await tab(page, "Ranks");
        await see(page, "p", "the first 2000 of 2100 rows");
        await miss(page, "tbody tr", /rank 20\d\d/);
        await shown(page, "th button").getByText("work").press("Enter");
        await see(page, "tbody tr", /rank 20\d\d/);
        await see(page, "th[aria-sort=descending] button:focus");
        await press(page, "Enter");
        await see(page, "th[aria-sort=ascending]");
    },

    async flame(page) {
        const wait = await colorOf(page, "find_neighbours", ".legend");
        await tab(page, "Flame graph");
        await canvasHas(page, ".flame-graph canvas", wait);
        await press(page, "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
        await canvasHas(page, ".flame-graph canvas", wait, false);
        await choose(page, "Ranks", "2");
        await see(page, ".spread", "Over 2 threads");
        await see(page, ".about h2", "compute");
        await canvasHas(page, ".flame-graph canvas", wait, false);
        await page.goBack();
        await page.goBack();
        await canvasHas(page, ".flame-graph canvas", wait);

        await search(page, "Forces::compute");
        await see(page, "[role=search]", "1 of 1");
        await canvasHas(page, ".flame-graph canvas", wait, false);
        await press(page, "Escape");
        await canvasHas(page, ".flame-graph canvas", wait);
    },

    async search(page) {
        await tab(page, "Flat");
        await see(page, SELECTED, "pair_energy");
        await search(page, "ne");
        await see(page, "[role=search]", "1 of 2");
        await press(page, "Enter");
        await see(page, SELECTED, "find_neighbours");
        await choose(page, "Ranks", "1");
        await see(page, ".spread", "Over 2 threads");
        await page.goBack();
        await see(page, ".spread", "Over 4 ranks");
        await see(page, "[role=search]", "2 of 2");
        await see(page, SELECTED, "find_neighbours");
    },

    async bookmarks(page) {
        await press(page, "t");
        await page.getByLabel("Database").selectOption("1");
        await see(page, ".facts", /Ranks\s*2/);
        assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");

        await bookmark(page, "database=7");
        await click(page, ".notice button", "Open the first database");
        await see(page, ".facts", /Ranks\s*4/);
        for (const [view, content] of [
            ["timeline", ".totals li"],
            ["top-down", SELECTED],
        ]) {
            await bookmark(page, `view=${view}&ranks=99`);
            await see(page, ".failure", "there is no rank 99");
            await click(page, ".failure a", "Show the whole run");
            await see(page, content, "pair_energy");
        }
        await bookmark(page, "view=top-down&row=99999");
        await see(page, ".row", "program root");
        await press(page, "h");
        await urlHas(page, /row=\d\d?$/);
    },
});
