// Names and types are left to tsc. KWin's engine and GNOME's older loader take plain scripts.
export default [
  { files: ["kwin.js", "gnome-43.js"], languageOptions: { sourceType: "script" } },
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
