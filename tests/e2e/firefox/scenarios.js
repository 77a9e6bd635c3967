// Usage: node scenarios.js SCENARIO URL [ARGUMENT...]
// What a user does in Firefox, and must then see. browser.bats supplies the files.
import assert from "node:assert/strict";
import { withFirefox } from "../../firefox.js";

const texts = (page, selector) =>
    page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));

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
};

const [name, url, ...parameters] = process.argv.slice(2);
await withFirefox(async (page) => {
    await page.goto(url);
    await scenarios[name](page, ...parameters);
});
