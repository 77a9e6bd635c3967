// Drives the viewer in the headless Chromium that CHROMIUM names.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/**
 * Runs `drive` on a page at `url`. Fails if the page raised an error, broke its content security
 * policy, opened an alert, or asked for anything that is not below its own address.
 * @param {string} url
 * @param {(page: import("playwright-core").Page) => Promise<unknown>} drive
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function withPage(url, drive, options) {
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--disable-gpu", "--disable-quic"],
    });
    try {
        const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
        page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
        const own = url.split("#")[0];
        const faults = [];
        page.on("pageerror", (error) => faults.push(error.stack));
        page.on("dialog", (dialog) => faults.push(`alert: ${dialog.message()}`));
        page.on("console", (message) => {
            // The page shows the reason, or that the server is silent.
            const refused = /status of 400|Failed to load resource: net::ERR_/.test(message.text());
            if (message.type() === "error" && !refused) faults.push(message.text());
        });
        page.on("request", (request) => {
            if (![own, "data:"].some((start) => request.url().startsWith(start)))
                faults.push(`request for ${request.url()}`);
        });
        await page.goto(url);
        await drive(page).finally(() => assert.deepEqual(faults, []));
    } finally {
        await browser.close();
    }
}
