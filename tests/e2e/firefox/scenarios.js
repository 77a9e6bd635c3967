// Usage: node scenarios.js SCENARIO URL [ARGUMENT...]
// What a user does in Firefox, and must then see. browser.bats supplies the files.
import assert from "node:assert/strict";
import { withFirefox } from "../../firefox.js";
import { askAll } from "./answers.js";

const SELECTED = ".row[aria-selected=true]";

const texts = (page, selector) =>
    page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));

/**
 * Waits for an element with that text, in the view in sight unless the selector starts with "body".
 * Resolves to its text. A click is made at once, since the page may still be moving.
 */
async function see(page, selector, pattern = "", clicks = false) {
    const text = await page.waitForFunction(
        (query, source, click) => {
            const found = [...document.querySelectorAll(query)].find(
                (node) =>
                    !node.closest("[aria-busy=true]") && new RegExp(source).test(node.textContent),
            );
            if (click) found?.click();
            return found && [found.textContent];
        },
        { polling: 20 },
        selector.startsWith("body") ? selector : `[data-shown=true] :is(${selector})`,
        pattern.source ?? pattern.replace(/[^\w ]/g, "\\$&"),
        clicks,
    );
    return (await text.jsonValue())[0];
}

const click = (page, selector, pattern) => see(page, selector, pattern, true);
const tab = (page, name) => click(page, "body nav button", name);

async function chooseMetric(page, name) {
    await see(page, "body select[name=metric] option", name);
    await page.select("select[name=metric]", name);
}

/** Follows the first item of a card of the summary, which must lead to the same share. */
async function followCard(page, title) {
    await tab(page, "Summary");
    await see(page, ".card h2", title);
    const index = (await texts(page, ".cards h2")).findIndex((text) => text.startsWith(title));
    const item = `.cards .card:nth-child(${index + 1}) .item`;
    const share = await click(page, `${item} b`);
    await see(page, `${SELECTED}, .code-line[aria-current=true]`, share);
}

/** The page in sight is an exported one. Leaves the served one in its place. */
async function assertSameAnswers(page, servedUrl, metrics, time = "") {
    const exported = JSON.parse(await page.evaluate(askAll, metrics, time));
    await page.goto(servedUrl);
    assert.deepEqual(exported, JSON.parse(await page.evaluate(askAll, metrics, time)));
    return Object.values(exported).filter((answer) => typeof answer === "string");
}

const scenarios = {
    async flame(page, percentInMpi) {
        const boxOf = (name) =>
            page.$$eval(
                "#frames > svg",
                (boxes, start) =>
                    boxes
                        .find((box) => box.textContent.startsWith(start))
                        .querySelector("rect")
                        .getBoundingClientRect()
                        .toJSON(),
                name,
            );
        const search = async (keys, typed, found) => {
            await page.keyboard.type(keys);
            assert.equal(await page.$eval("input", (field) => field.value), typed);
            assert.deepEqual(await texts(page, ".match text"), found);
        };
        const whole = await boxOf("main (");
        const { x, y } = await boxOf("MPI_Allreduce");
        await page.mouse.click(x + 5, y + 5);
        assert.ok(Math.abs((await boxOf("opal_progress")).width - whole.width) < 2);

        await search("/opal", "opal", ["opal_progress"]);
        const [share] = (await texts(page, "#details"))[0].match(/[\d.]+(?=%)/);
        assert.ok(Math.abs(share - percentInMpi) < 0.02);
        await page.keyboard.press("Escape");
        assert.ok((await boxOf("opal_progress")).width < whole.width / 2);
        await search("/pair", "pair", ["pair_energy"]);
        await page.keyboard.press("Enter");
        await search("//neigh", "neigh", ["find_neighbours"]);
        await search("/", "neigh/", []);
    },

    async results(page, servedUrl) {
        await click(page, ".sentence", "Peak memory");
        await see(page, ".code-line[aria-current=true]", /40.0 MiB.*makes_the_peak/);

        await chooseMetric(page, "REALTIME (sec)");
        await tab(page, "Summary");
        await see(page, ".remarks", /Python.*resident at the peak/);
        for (const title of ["Hot path", "Functions", "Lines", "Loops"])
            await followCard(page, title);
        await page.keyboard.type("/multiply");
        await see(page, "[role=status]", "1 of ");
        await see(page, SELECTED, /loop.*multiply/);
        await see(page, `${SELECTED} .badge`);
        await tab(page, "Source");
        await click(page, ".check", "Instructions");
        await see(page, ".instruction", /[0-9a-f]+ +\S/);

        await chooseMetric(page, "IO Bytes Written");
        await tab(page, "Bottom-up");
        await see(page, ".row", "save");
        await chooseMetric(page, "Lock Wait Caused (sec)");
        await see(page, ".row", "holds_mutex");
        await tab(page, "Locks");
        await see(page, ".plain tr", /holds_mutex.*the_mutex/);
        await tab(page, "Files");
        await see(page, ".plain tr", "saved");
        await tab(page, "Timeline");
        await see(page, ".memory-chart");

        const wanted = /^(REALTIME|Waiting Caused|Lock Wait Caused|Bytes At Peak|MPI Calls|GKER )/;
        const metrics = await texts(page, "select[name=metric] option");
        assert.deepEqual(
            await assertSameAnswers(
                page,
                servedUrl,
                metrics.filter((name) => wanted.test(name)),
            ),
            [],
        );
        await see(page, "h1");
        assert.deepEqual(await texts(page, "select[name=metric] option"), metrics);
    },

    async switches(page, servedUrl, windowUrl, time) {
        const active = await see(page, ".facts");
        await click(page, "body .top .check", "idle thread");
        await page.waitForFunction(
            (before) =>
                ![undefined, before].includes(document.querySelector(".facts")?.textContent),
            {},
            active,
        );
        await tab(page, "Top-down");
        await see(page, ".row", "<thread root>");
        await tab(page, "Flat");
        await see(page, ".row", "opal_progress");
        await click(page, ".check", "Hide libraries");
        await page.waitForFunction(() => {
            const rows = [...document.querySelectorAll("[data-shown=true] .row")];
            return rows.length && !rows.some((row) => row.textContent.includes("opal_progress"));
        });
        await tab(page, "Messages");
        await see(page, ".plain tr", "MPI_");
        assert.deepEqual(await assertSameAnswers(page, servedUrl, ["REALTIME (sec)"]), []);

        await page.goto(windowUrl);
        await tab(page, "Files");
        await see(page, ".notice", "recorded for the whole run");
        await assertSameAnswers(
            page,
            servedUrl,
            await texts(page, "select[name=metric] option"),
            time,
        );
    },

    async findings(page, servedUrl, hungUrl) {
        for (const url of [page.url(), servedUrl]) {
            await page.goto(url);
            await click(page, ".sentence", "Imbalance");
            await see(page, SELECTED, "extra");
            await see(page, ".spread", "Over 4 ranks");
            await page.evaluate(() => history.back());
            await click(page, ".advice a", "When it ran");
            await see(page, ".extent", "4 threads");
            await see(page, ".totals li", "extra");
            await tab(page, "Flame graph");
            await see(page, ".about h2");
            await tab(page, "Ranks");
            await see(page, ".plain tr", "rank 3");
        }
        await page.goto(hungUrl);
        await click(page, ".sentence", "Stuck");
        await see(page, ".plain tr", /ranks 0-2.*MPI_Allreduce/);
    },
};

const [name, url, ...parameters] = process.argv.slice(2);
await withFirefox(async (page) => {
    await page.goto(url);
    await scenarios[name](page, ...parameters);
});
