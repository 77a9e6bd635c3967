// Usage: node flame.js URL PERCENT_IN_MPI
// What a user does with the flame graph of a woven database, and must then see.
import assert from "node:assert/strict";
import { withPage } from "../../browser.js";

const [url, percentInMpi] = process.argv.slice(2);

await withPage(url, async (page) => {
    const box = (name) => page.locator("#frames > svg").filter({ hasText: name }).locator("rect");
    const widthOf = async (name) => (await box(name).boundingBox()).width;
    const whole = await widthOf("main (");

    await box("MPI_Allreduce").click();
    assert.ok(Math.abs((await widthOf("opal_progress")) - whole) < 2);
    assert.ok(await box("find_neighbours").isHidden());
    assert.match(await page.locator("#details").textContent(), /^MPI_Allreduce \(/);

    await page.keyboard.press("Escape");
    assert.ok(await box("<script>alert(1)</script>").isVisible());
    assert.ok((await widthOf("opal_progress")) < whole / 2);

    await page.keyboard.press("/");
    await page.keyboard.type("_P"); // Only opal_progress, whose cost is that of MPI_Allreduce.
    assert.equal(await page.locator(".match").count(), 1);
    const [share] = (await page.locator("#details").textContent()).match(/[\d.]+(?=%)/);
    assert.ok(Math.abs(share - percentInMpi) < 0.02);
});
