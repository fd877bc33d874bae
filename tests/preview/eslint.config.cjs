const js = require("@eslint/js");

module.exports = [js.configs.recommended, {
  languageOptions: {sourceType: "script"},
  rules: {
    // The scripts share one scope, which only tsc sees whole.
    "no-undef": "off",
    "no-unused-vars": ["error", {vars: "local"}],
    "eqeqeq": "error",
    "max-len": ["error", 120],
    "no-eval": "error",
    "no-var": "error",
    "prefer-const": "error",
    "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => (
      {property, message: "Names are text: use element()."}))],
  },
}];
