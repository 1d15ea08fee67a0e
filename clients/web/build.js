// Bundles each file directly in src/ into the Python package, beside a copy of public/.
// With --tests, bundles test/ for `node --test` instead.
import { cp, readdir, rm } from "node:fs/promises";
import { build } from "esbuild";

const STATIC = "../../agui_server/static";
/** The other bundles import this one when they first show code. */
const HIGHLIGHTER = "src/highlight.ts";
// Earlier Firefox and Safari lack JSON.rawJSON, and so round long integers.
const target = ["chrome123", "firefox135", "safari18.4"];

/** Imports a style sheet as minified text, for a shadow root to adopt. */
const sheets = {
  name: "sheets",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const sheet = await build({ entryPoints: [path], bundle: true, minify: true, write: false, target });
      return { contents: sheet.outputFiles[0].text, loader: "text" };
    });
  },
};

async function scriptsIn(folder) {
  const names = await readdir(folder);
  return names.filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => `${folder}/${name}`);
}

if (process.argv.includes("--tests")) {
  await rm(".build", { recursive: true, force: true });
  await build({
    entryPoints: await scriptsIn("test"),
    outdir: ".build",
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@ag-ui/client"],
  });
} else {
  await cp("public", STATIC, { recursive: true });
  const scripts = await scriptsIn("src");
  const options = { outdir: STATIC, bundle: true, minify: true, target, plugins: [sheets] };
  // These work in a script tag with or without type="module".
  await build({ ...options, entryPoints: scripts.filter((name) => name !== HIGHLIGHTER), format: "iife" });
  await build({ ...options, entryPoints: [HIGHLIGHTER], format: "esm" });
}
