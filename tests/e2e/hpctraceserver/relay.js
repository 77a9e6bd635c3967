// Usage: node relay.js URL
// The viewer behind a relay on loopback, which fails in the ways that an ssh tunnel does.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { withPage } from "../../browser.js";
import { canvasHas, choose, colorOf, miss, press, see, SELECTED, shown, tab } from "./steps.js";

const url = new URL(process.argv[2]);
const serverPort = Number(url.port);
const clients = new Set();
/** "open"; "cut", which ends every connection; or "dead", which takes requests and never answers. */
let mode = "open";

const relay = net.createServer((client) => {
    const server = net.connect(serverPort, "127.0.0.1");
    const end = () => [client, server].forEach((socket) => socket.destroy());
    for (const socket of [client, server]) socket.on("error", end);
    client.on("close", () => clients.delete(client)).on("close", end);
    client.on("data", (bytes) => (mode === "cut" ? end() : mode === "open" && server.write(bytes)));
    server.pipe(client);
    clients.add(client);
});
await once(relay.listen(0, "127.0.0.1"), "listening");
url.hostname = "127.0.0.1";
url.port = relay.address().port;

await withPage(url.href, async (page) => {
    const message = page.getByRole("alert").getByText("does not answer");

    /** Does something while the relay is broken, and checks the page before it is restored. */
    async function during(fault, act, check) {
        await page.locator("body:not(.busy)").waitFor();
        mode = fault;
        if (fault === "cut") clients.forEach((client) => client.destroy());
        await act();
        await message.waitFor();
        await check();
        mode = "open";
        await message.waitFor({ state: "detached" });
    }

    await colorOf(page, "MPI_Allreduce", ".legend");
    await during(
        "cut",
        () => tab(page, "Timeline"),
        () => miss(page, ".extent", "threads"),
    );
    await see(page, ".extent", "8 threads");
    await canvasHas(page, ".chart", await colorOf(page, "MPI_Allreduce"));
    await during(
        "cut",
        () => choose(page, "Ranks", "2"),
        () => miss(page, ".shares li", "%"),
    );
    await see(page, ".totals li", /MPI_Allreduce\s*48/);

    await tab(page, "Flat");
    await see(page, ".spread", "Over 2 threads");
    await during(
        "dead",
        () => choose(page, "Ranks", "all"),
        () => miss(page, ":is(.row, .about)", "%"),
    );
    await see(page, ".spread", "Over 4 ranks");

    const search = shown(page, "[type=search]");
    await search.fill("ne");
    await see(page, "[role=search]", "1 of 2");
    await during(
        "cut",
        () => search.fill("step"),
        () => miss(page, "[role=search]", "of"),
    );
    await see(page, SELECTED, "step");

    await press(page, "Escape", "1");
    await see(page, ".facts", /Ranks\s*4/);
    await during(
        "cut",
        () => page.getByLabel("Database").selectOption("1"),
        async () => {
            await miss(page, ".facts", "Ranks");
            assert.ok(await page.locator("nav").isVisible());
        },
    );
    await see(page, ".facts", /Ranks\s*2/);
}).finally(() => relay.close());
