import js from "@eslint/js";
import globals from "globals";

// What ships to browsers runs on Safari 16.0 and Chrome 95, and on a page without TLS.
const message = "Safari 16.0, Chrome 95 or a page without TLS lacks this.";
const LOOKBEHIND = String.raw`/\(\?<[=!]/`;
const NEW_SYNTAX = [
  `Literal[regex.pattern=${LOOKBEHIND}], Literal[value=${LOOKBEHIND}], TemplateElement[value.raw=${LOOKBEHIND}]`,
  "Literal[regex.flags=/v/]",
  "StaticBlock",
  "CallExpression[callee.property.name='with'][arguments.length=2]",
];
const NEW_METHODS = ["toSorted", "toSpliced", "toReversed", "findLast", "findLastIndex", "isWellFormed", "toWellFormed", "throwIfAborted", "randomUUID"];
const NEW_STATICS = { AbortSignal: ["any", "timeout"], Array: ["fromAsync"], Map: ["groupBy"], Object: ["groupBy"], Promise: ["try", "withResolvers"], URL: ["canParse", "parse"] };
const OLD_ENGINES = {
  "no-restricted-syntax": ["error", ...NEW_SYNTAX.map((selector) => ({ selector, message }))],
  "no-restricted-globals": ["error", ...["structuredClone", "Iterator", "CompressionStream", "DecompressionStream"].map((name) => ({ name, message }))],
  "no-restricted-properties": [
    "error",
    ...NEW_METHODS.map((property) => ({ property, message })),
    ...Object.entries(NEW_STATICS).flatMap(([object, names]) => names.map((property) => ({ object, property, message }))),
    { property: "subtle", message: "Use src/core/primitives.js, which works without WebCrypto." },
  ],
};

export default [
  { ignores: ["fairdeal_web/", "types/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**", "page/**", "play/**", "ui/**"], rules: OLD_ENGINES },
  { files: ["src/core/webcrypto.js"], rules: { "no-restricted-properties": "off" } },
  {
    files: ["src/**"],
    languageOptions: { ecmaVersion: 2022, globals: globals["shared-node-browser"] },
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "^[^.]", message: "Only core/noble.js imports a dependency, so that src/ loads unbundled." }] }] },
  },
  { files: ["src/core/noble.js"], rules: { "no-restricted-imports": "off" } },
  { files: ["page/**", "play/**", "ui/**"], languageOptions: { globals: globals.browser } },
  { files: ["bin/**", "examples/**", "tools/**"], languageOptions: { globals: globals.node } },
  { files: ["test/**", "tools/bench-*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
