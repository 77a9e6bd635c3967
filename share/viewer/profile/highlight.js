// Tints one line of C, C++, Fortran or Python.
import { element } from "../core/dom.js";

const MAX_LENGTH = 1000;
const KEYWORDS =
    "auto bool break call case char class const constexpr continue default delete do double else " +
    "end enddo endif enum extern float for function goto if implicit inline int integer long " +
    "module namespace new private program public real return short sizeof static struct " +
    "subroutine switch template then typedef typename unsigned use using void volatile while";
const PYTHON_KEYWORDS =
    "False None True and as assert async await break class continue def del elif else except " +
    "finally for from global if import in is lambda nonlocal not or pass raise return try while " +
    "with yield";

/**
 * @param {RegExp} comment
 * @param {string} keywords
 */
function tokenizer(comment, keywords = KEYWORDS) {
    const kinds = [
        `(?<comment>${comment.source})`,
        /(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/.source,
        `(?<keyword>^\\s*#\\s*\\w+|\\b(?:${keywords.replaceAll(" ", "|")})\\b)`,
        /(?<literal>\b\d[\w.]*)/.source,
    ];
    return new RegExp(kinds.join("|"), "g");
}

const C_TOKENS = tokenizer(/\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s.*|\/|$)/);
/** @type {[path: RegExp, tokens: RegExp][]} */
const OTHER_TOKENS = [
    [/\.f(\d\d|or)?$/i, tokenizer(/!.*/)],
    [/\.py[wx]?$/, tokenizer(/#.*/, PYTHON_KEYWORDS)],
];

/**
 * @param {string} wholeLine
 * @param {string} path
 */
export function highlight(wholeLine, path) {
    const line = wholeLine.length > MAX_LENGTH ? `${wholeLine.slice(0, MAX_LENGTH)}…` : wholeLine;
    const tokens = OTHER_TOKENS.find(([ending]) => ending.test(path))?.[1] ?? C_TOKENS;
    const parts = [];
    let end = 0;
    for (const token of line.matchAll(tokens)) {
        const kind = Object.entries(token.groups ?? {}).find(([, text]) => text)?.[0];
        parts.push(line.slice(end, token.index), element("span", kind, token[0]));
        end = token.index + token[0].length;
    }
    return [...parts, line.slice(end)];
}
