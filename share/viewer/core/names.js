// Short names for functions and files. Those that would look alike keep what sets them apart.

/** @typedef {{name: string, stem?: string}} Callee */

const MAX_VARIANT_LENGTH = 40;

/** @type {Map<string, Set<string>>} The full names met so far, by their short form. */
const functions = new Map();
/** @type {Map<string, Set<string>>} */
const files = new Map();
/** @type {Map<string, Map<string, string>>} By the short form and the full name. */
const variants = new Map();

/**
 * Returns whether the name is new.
 * @param {Map<string, Set<string>>} known
 * @param {string} short
 * @param {string} full
 */
function note(known, short, full) {
    const group = known.get(short) ?? new Set();
    return !group.has(full) && !!known.set(short, group.add(full));
}

/** @param {string} name Of a function. */
export function withoutParameters(name) {
    return name.replace(/(?<!^|operator)\((?:[^()]|\([^()]*\))*\)( const)?$/, "");
}

/** @param {Callee} callee */
export function stemOf({ name, stem = withoutParameters(name) }) {
    return stem;
}

/** @param {string} path */
export function baseName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Call this for all functions of an answer before any is shown.
 * @param {Callee} callee
 */
export function noteFunction(callee) {
    const stem = stemOf(callee);
    if (note(functions, stem, callee.name)) variants.delete(stem);
}

/**
 * Likewise for files.
 * @param {string | null | undefined} path
 */
export function noteFile(path) {
    if (path) note(files, baseName(path), path);
}

/**
 * For each name, the words that not all of them have, or else those that stand in another order.
 * @param {string[]} names
 */
function differences(names) {
    const lists = names.map((name) => [...(name.match(/\w+|[*&]/g) ?? [])]);
    const shared = lists.reduce((kept, words) => kept.filter((word) => words.includes(word)));
    let own = lists.map((words) => [...new Set(words.filter((word) => !shared.includes(word)))]);
    if (new Set(own.map(String)).size < names.length) {
        const isSame = lists[0].map((word, i) => lists.every((words) => words[i] === word));
        own = lists.map((words) => words.filter((_, i) => !isSame[i]));
    }
    return new Map(own.map((words, i) => [names[i], words.join(" ")]));
}

/**
 * Such as "double" for one instance of a template, or "" if no other function looks like it.
 * @param {Callee} callee
 */
export function variantOf(callee) {
    const stem = stemOf(callee);
    const group = functions.get(stem);
    if (!group || group.size < 2) return "";
    if (!variants.has(stem)) variants.set(stem, differences([...group]));
    const text = variants.get(stem)?.get(callee.name) ?? "";
    const half = MAX_VARIANT_LENGTH / 2;
    return text.length > MAX_VARIANT_LENGTH ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
}

/** @param {Callee} callee */
export function briefName(callee) {
    const variant = variantOf(callee);
    return stemOf(callee) + (variant && ` ‹${variant}›`);
}

/**
 * How many characters at the start of a name matter least: its outer scopes, or the module of code
 * that is known only by its address.
 * @param {string} stem
 */
export function qualifierLength(stem) {
    return /^(\w+::)+(?=[^:]+::)|^\S+(?=\+0x[\da-f]+$)/.exec(stem)?.[0].length ?? 0;
}

/**
 * The file's name, after as many folders as it takes to tell it from others.
 * @param {string} path
 */
export function briefPath(path) {
    const others = [...(files.get(baseName(path)) ?? [])].filter((other) => other !== path);
    const parts = path.split("/");
    for (let count = 1; count < parts.length; count++) {
        const end = parts.slice(-count).join("/");
        if (!others.some((other) => `/${other}`.endsWith(`/${end}`))) return end;
    }
    return path;
}

/**
 * Such as "solver.c:12", or "" without a file.
 * @param {string | null | undefined} file
 * @param {number | null | undefined} line
 */
export function place(file, line) {
    return file ? briefPath(file) + (line ? `:${line}` : "") : "";
}

/**
 * The name of a line or a loop, which ends with its place.
 * @param {{name: string, file?: string | null, line?: number | null}} code
 */
export function placeName({ name, file, line }) {
    return file && line ? name.replace(`${baseName(file)}:${line}`, () => place(file, line)) : name;
}
