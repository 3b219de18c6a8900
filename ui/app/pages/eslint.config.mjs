import rules from "../../../actors/ports/src/scripts/eslint.config.mjs";

// The files are joined into one script, so a name at the top of one is for the others too.
export default [...rules, { rules: { "no-unused-vars": ["error", { vars: "local" }] } }];
