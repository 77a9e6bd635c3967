// Tints one line of C, C++ or Fortran.
import { element } from "../core/dom.js";

const MAX_LENGTH = 1000;
const KEYWORDS =
    "auto bool break call case char class const constexpr continue default delete do double else " +
    "end enddo endif enum extern float for function goto if implicit inline int integer long " +
    "module namespace new private program public real return short sizeof static struct " +
    "subroutine switch template then typedef typename unsigned use using void volatile while";

/** @param {RegExp} comment */
function tokenizer(comment) {
    const kinds = [
        `(?<comment>${comment.source})`,
        /(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/.source,
        `(?<keyword>^\\s*#\\s*\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`,
        /(?<literal>\b\d[\w.]*)/.source,
    ];
    return new RegExp(kinds.join("|"), "g");
}

const C_TOKENS = tokenizer(/\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s.*|\/|$)/);
const FORTRAN_TOKENS = tokenizer(/!.*/);

/**
 * @param {string} wholeLine
 * @param {string} path
 */
export function highlight(wholeLine, path) {
    const line = wholeLine.length > MAX_LENGTH ? `${wholeLine.slice(0, MAX_LENGTH)}…` : wholeLine;
    const parts = [];
    let end = 0;
    for (const token of line.matchAll(/\.f(\d\d|or)?$/i.test(path) ? FORTRAN_TOKENS : C_TOKENS)) {
        const kind = Object.entries(token.groups ?? {}).find(([, text]) => text)?.[0];
        parts.push(line.slice(end, token.index), element("span", kind, token[0]));
        end = token.index + token[0].length;
    }
    return [...parts, line.slice(end)];
}
