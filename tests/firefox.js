// Drives a page in the headless Firefox that FIREFOX names, through its own WebDriver BiDi.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

/** Each run has a fresh profile, in which Firefox makes no connection of its own accord. */
const PREFERENCES = {
    "app.normandy.enabled": false,
    "app.shield.optoutstudies.enabled": false,
    "app.update.auto": false,
    "app.update.disabledForTesting": true,
    "browser.newtab.preload": false,
    "browser.newtabpage.enabled": false,
    "browser.region.network.url": "",
    "browser.region.update.enabled": false,
    "browser.safebrowsing.downloads.remote.enabled": false,
    "browser.safebrowsing.malware.enabled": false,
    "browser.safebrowsing.phishing.enabled": false,
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.search.update": false,
    "browser.topsites.contile.enabled": false,
    "datareporting.healthreport.uploadEnabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "datareporting.usage.uploadEnabled": false,
    "dom.push.connection.enabled": false,
    "extensions.blocklist.enabled": false,
    "extensions.getAddons.cache.enabled": false,
    "extensions.systemAddon.update.enabled": false,
    "extensions.update.enabled": false,
    "media.gmp-manager.updateEnabled": false,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disabled": true, // A service that this list forgets cannot find its host.
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "telemetry.fog.test.localhost_port": -1,
    "toolkit.telemetry.enabled": false,
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": false,
    // These only make it start sooner.
    "dom.ipc.processPrelaunch.enabled": false,
    "fission.autostart": false,
};

/**
 * Runs `drive` on an empty page. Fails if that raised an error or opened an alert.
 * @param {(page: import("puppeteer-core").Page) => Promise<unknown>} drive
 */
export async function withFirefox(drive) {
    const browser = await puppeteer.launch({
        browser: "firefox",
        executablePath: process.env.FIREFOX,
        extraPrefsFirefox: PREFERENCES,
        timeout: 120_000,
        env: {
            PATH: process.env.PATH,
            HOME: process.cwd(), // It writes there whatever its profile is.
            DBUS_SESSION_BUS_ADDRESS: "disabled:",
            DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
            MOZ_CRASHREPORTER_DISABLE: "1",
            MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", // A release ignores services.settings.server without it.
        },
    });
    try {
        const [page] = await browser.pages();
        page.setDefaultTimeout(120_000);
        await page.setViewport({ width: 1280, height: 720 });
        const faults = [];
        page.on("pageerror", (error) => faults.push(error.stack));
        page.on("dialog", (dialog) => faults.push(`alert: ${dialog.message()}`));
        page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        await drive(page).finally(() => assert.deepEqual(faults, []));
    } finally {
        await browser.close();
    }
}
