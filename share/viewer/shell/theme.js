// Light or dark: as the system prefers, until the user chooses.
import { state } from "../core/state.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
    return state.get("theme") ? state.get("theme") === "dark" : systemIsDark.matches;
}

export function applyTheme() {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
}

export function toggleTheme() {
    state.set({ theme: isDark() ? "light" : "dark" });
}

state.watch(applyTheme);
systemIsDark.addEventListener("change", state.refresh);
