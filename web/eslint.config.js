import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["fairdeal_web/", "types/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/**"],
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "^[^.]", message: "Only core/noble.js imports a dependency, so that src/ loads unbundled." }] }] },
  },
  { files: ["src/core/noble.js"], rules: { "no-restricted-imports": "off" } },
  { files: ["page/**", "ui/**"], languageOptions: { globals: globals.browser } },
  { files: ["bin/**", "examples/**", "tools/**"], languageOptions: { globals: globals.node } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
