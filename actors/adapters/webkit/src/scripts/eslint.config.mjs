export { default } from "../../../../src/browser/eslint.config.mjs";
