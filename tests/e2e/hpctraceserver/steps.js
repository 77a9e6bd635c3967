// The steps that the viewer's scenarios are made of.
import { withPage } from "../../browser.js";

export const SELECTED = ".row[aria-selected=true]";

export const shown = (page, selector) => page.locator("[data-shown=true]").locator(selector);
const visible = (page, selector, hasText) =>
    shown(page, `${selector}:visible`).filter({ hasText }).first();
/** What is about to be replaced does not count. */
const current = (page, selector, text) =>
    visible(page, `${selector}:not([aria-busy=true] *)`, text);
export const see = (page, selector, text) => current(page, selector, text).waitFor();
export const miss = (page, selector, text) =>
    visible(page, selector, text).waitFor({ state: "detached" });
export const click = (page, selector, text) => current(page, selector, text).click();
export const tab = (page, name) => page.locator("nav").getByRole("button", { name }).click();
export const urlHas = (page, pattern) => page.waitForURL((url) => pattern.test(url.hash));

export async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key);
}

export async function search(page, text) {
    await press(page, "/");
    await page.keyboard.insertText(text);
}

/** Types into one of the top bar's boxes. */
export async function choose(page, label, text) {
    await page.locator(".top").getByLabel(label).fill(text);
    await press(page, "Enter");
}

/** Loads the page anew, as from a bookmark. */
export async function bookmark(page, fragment) {
    const [address] = page.url().split("#");
    await page.goto("about:blank");
    await page.goto(`${address}#${fragment}`);
}

/** Waits until a canvas holds this colour, or until it holds none of it. */
export function canvasHas(page, selector, rgb, wanted = true) {
    return page.waitForFunction(
        ([query, color, present]) => {
            const canvas = document.querySelector(`[data-shown=true] ${query}`);
            if (!canvas) return false;
            const { data } = canvas
                .getContext("2d")
                .getImageData(0, 0, canvas.width, canvas.height);
            const pixel = new Uint32Array(Uint8Array.of(...color, 255).buffer)[0];
            return new Uint32Array(data.buffer).includes(pixel) === present;
        },
        [selector, rgb, wanted],
        { polling: 100 },
    );
}

/** That of a function in a legend, as red, green and blue. */
export async function colorOf(page, name, legend = ".totals") {
    const swatch = visible(page, `${legend} li`, name).locator(".swatch");
    const [, hex] = /#(\w{6})/.exec(await swatch.getAttribute("style"));
    return hex.match(/../g).map((digits) => parseInt(digits, 16));
}

/** Runs those of the scenarios that the command line names: SCENARIO[,SCENARIO...] URL [ARGUMENT...] */
export async function runScenarios(scenarios) {
    const [names, url, ...parameters] = process.argv.slice(2);
    await withPage(url, async (page) => {
        for (const [i, name] of names.split(",").entries()) {
            if (i > 0) await bookmark(page, "");
            await page.locator("nav").waitFor();
            await scenarios[name](page, ...parameters);
        }
    });
}
