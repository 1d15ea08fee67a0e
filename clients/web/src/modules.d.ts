declare module "*.css" {
  const text: string;
  export default text;
}

// The package's own entry point cannot be tree-shaken, and this one has no types.
declare module "fast-json-patch/module/core.mjs" {
  export { applyOperation, Operation } from "fast-json-patch";
}
declare module "fast-json-patch/module/helpers.mjs" {
  export { unescapePathComponent } from "fast-json-patch";
}
