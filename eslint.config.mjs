import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

// Users' text must never be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));
const rules = { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] };

export default [
  { ignores: ["target/", "output/", "web/dist/"] },
  js.configs.recommended,
  { files: ["scripts/*.mjs", "web/build.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["crates/present/src/render/html/assets/*.js", "tests/report/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules,
  },
  { files: ["web/tests/*.mjs", "benches/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["web/src/*.ts"] })),
  { files: ["web/src/*.ts"], rules },
];
