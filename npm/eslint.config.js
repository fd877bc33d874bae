import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  rules: {
    "eqeqeq": "error",
    "max-len": ["error", 120],
    "no-eval": "error",
    // tsc finds undefined names, and knows the browser's.
    "no-undef": "off",
    "prefer-const": "error",
  },
});
