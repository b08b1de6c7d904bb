// Bundles the page's code. Usage: node bundle.mjs worker|products OUT, or node bundle.mjs pages OUT DEFINES.json
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, posix, relative, resolve, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const [what, out, defines] = process.argv.slice(2);
const OLDEST = ["chrome112", "firefox115", "safari16.4"]; // as in web/oldest-browsers.js
const PAGES = ["course", "playground", "frame", "class"];
const SCRIPT_END = "//end\n";
const common = { bundle: true, minify: true, target: OLDEST, legalComments: "none" };

/** theme.css explains the two names. */
function withoutLightDark(css) {
  const colour = /((?:[^(),]|\([^()]*\))+)/.source;
  const call = new RegExp(`light-dark\\(${colour},${colour}\\)`, "g");
  const lowered = css.replace(call, "var(--light,$1) var(--dark,$2)");
  if (lowered.includes("light-dark(")) throw new Error("light-dark() is nested too deeply.");
  return lowered;
}

/**
 * Stylesheets are minified and imported as text, for `adoptedStyleSheets`. With `?gzip`, the text is
 * compressed and in base 64.
 */
const styles = {
  name: "styles",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path, suffix }) => {
      const { outputFiles } = await build({
        ...common,
        entryPoints: [path],
        write: false,
      });
      const css = withoutLightDark(outputFiles[0].text);
      if (suffix !== "?gzip") return { contents: css, loader: "text" };
      // The header's tenth byte names the system, and a build must be the same on each.
      return { contents: gzipSync(css, { level: 9 }).fill(255, 9, 10), loader: "base64" };
    });
  },
};

/** A line that begins with a tag or an attribute is in a template, where its line break is space enough. */
const unindented = {
  name: "unindented",
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(resolve("web") + sep)) return null;
      const indentation = /^ +(?=<\/?[a-z]|\/?>|[@.?]?[a-z-]+=["$])/gm;
      return { contents: readFileSync(path, "utf8").replace(indentation, "") };
    });
  },
};

/**
 * esbuild makes a file of each set of modules that some later downloads share. When all of those
 * import whatever their page does, the page's own modules stay together in one.
 */
const together = (entry) => ({
  name: "together",
  setup(bundler) {
    const imports = readFileSync(entry, "utf8").matchAll(/^(?:import|}).*?"([^"]+)";$/gm);
    const shared = Array.from(imports, ([, path]) => `import "${path}";`).join("");
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import"
        ? {
            path: posix.normalize(
              `${relative(dirname(entry), resolveDir).replaceAll(sep, "/") || "."}/${path}`,
            ),
            namespace: "later",
          }
        : null,
    );
    // An import with a pattern is resolved by esbuild alone.
    bundler.onLoad({ filter: /figures.named.[\w-]+\.js$/ }, ({ path }) => {
      const fromThere = posix.join(
        relative(dirname(path), dirname(entry)).replaceAll(sep, "/"),
        "/",
      );
      return {
        contents:
          shared.replaceAll('import ".', `import "${fromThere}.`) + readFileSync(path, "utf8"),
      };
    });
    bundler.onLoad({ filter: /./, namespace: "later" }, ({ path }) => ({
      contents: `${shared} export * from "./${path}";`,
      resolveDir: dirname(entry),
    }));
  },
});

const onPythonsMemory = {
  name: "memory",
  setup(bundler) {
    const path = resolve("web/runtime/products/memory.js");
    bundler.onResolve({ filter: /^\.\.\/runtime\.js$/ }, () => ({ path }));
  },
};

if (what === "worker") {
  await build({
    ...common,
    entryPoints: ["web/runtime/worker.js"],
    outfile: `${out}/worker.js`,
    define: { "import.meta.url": "undefined" },
  });
} else if (what === "products") {
  await build({
    ...common,
    entryPoints: ["web/runtime/products/index.js"],
    outfile: `${out}/products.mjs`,
    format: "esm",
    alias: { "numpy-ts-kernels": "./node_modules/numpy-ts/dist/esm/common/wasm/bins" },
    plugins: [onPythonsMemory],
  });
} else {
  // Built one by one, a page is a few files instead of many small shared ones.
  const metafile = { inputs: {}, outputs: {} };
  for (const entry of ["embed-check", "embed", ...PAGES.map((page) => `pages/${page}`)]) {
    const built = await build({
      ...common,
      entryPoints: [`web/${entry}.js`],
      outdir: `${out}/assets`,
      entryNames: "[name]-[hash]",
      format: "esm",
      splitting: true,
      metafile: true,
      loader: { ".html": "text" },
      plugins: [styles, together(`web/${entry}.js`), unindented],
      footer: { js: SCRIPT_END.trim() },
      define: {
        ...JSON.parse(readFileSync(defines, "utf8")),
        SCRIPT_END: JSON.stringify(SCRIPT_END),
      },
    });
    Object.assign(metafile.inputs, built.metafile.inputs);
    Object.assign(metafile.outputs, built.metafile.outputs);
  }
  writeFileSync(`${out}/metafile.json`, JSON.stringify(metafile));
  for (const file of ["service-worker.js", "opening.js", "page.css"]) {
    const folder = file.endsWith(".css") ? "styles" : "pages";
    await build({
      ...common,
      entryPoints: [`web/${folder}/${file}`],
      outfile: `${out}/templates/${file}`,
      define: JSON.parse(readFileSync(defines, "utf8")),
      target: file === "opening.js" ? "es2015" : OLDEST,
    });
  }
}
