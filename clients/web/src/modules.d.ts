declare module "*.css" {
  const text: string;
  export default text;
}

// The package's own entry point cannot be tree-shaken, and this one has no types.
declare module "fast-json-patch/module/core.mjs" {
  export { applyPatch, Operation } from "fast-json-patch";
}
