// Paths are relative to the top of the repository, where tests/lint runs.
import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
    property,
    message: "Names and source text must stay text: build nodes with element().",
}));

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-implied-eval": "error",
            "no-restricted-properties": ["error", ...markupSinks],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
