export { default } from "../../../../ports/src/scripts/eslint.config.mjs";
