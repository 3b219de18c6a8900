// Names and types are left to tsc. These rules keep a page's text from ever becoming code or markup.
export default [
  {
    languageOptions: { sourceType: "script" },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-useless-escape": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
];
