import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const inWeb = (path) => fileURLToPath(new URL(`../../web/${path}`, import.meta.url));
const STAND_INS = {
  "site.js": `export const siteRoot = new URL("https://a.example/"), fetchWhole = overlayAt,
    fetchData = null, updated = null;`,
  lit: "export const html = null;",
};
const standIns = (builder) => {
  builder.onResolve({ filter: /^lit$|\/site\.js$/ }, ({ path }) => ({
    path: path.split("/").at(-1),
    namespace: "stand-in",
  }));
  builder.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({
    contents: STAND_INS[path],
  }));
};

async function load(path, globals) {
  const { outputFiles } = await build({
    entryPoints: [inWeb(path)],
    bundle: true,
    write: false,
    format: "esm",
    plugins: [{ name: "stand-ins", setup: standIns }],
  });
  const body = outputFiles[0].text.replace(/^export \{/m, "return {");
  return new Function("globals", `with (globals) return (async () => { ${body} })()`)(globals);
}

function coursePage(overlayAt) {
  const languages = ["en", "es", "fr"].map((tag) => ({ tag }));
  const textContent = JSON.stringify({ title: "Networks", languages, exercises: [] });
  return load("pages/language.js", {
    overlayAt,
    document: { getElementById: () => ({ textContent }), documentElement: { dataset: {} }, referrer: "" },
    location: { href: "https://a.example/" },
    navigator: { languages: [] },
  });
}

test("the last language chosen stands, whichever comes last", async () => {
  const slow = (resolve) => setTimeout(resolve, 20, {});
  const page = await coursePage((url) => (url.href.includes("/es/") ? new Promise(slow) : {}));
  await Promise.all([page.useLanguage(["es"]), page.useLanguage(["fr"])]);
  assert.equal(page.course.language.tag, "fr");
});

test("a course has one title for its hand-in files, in every language", async () => {
  const { course, useLanguage } = await coursePage(() => ({ title: "Redes" }));
  await useLanguage(["es"]);
  assert.deepEqual([course.title, course.ownTitle], ["Redes", "Networks"]);
});

test("a date is written where the browser's language is not a valid tag", async () => {
  const { dateText } = await load("words.js", { navigator: { languages: ["en-US@posix"] } });
  assert.equal(dateText(1_800_000_000_000, { year: "numeric" }), "2027");
});

test("the course's own language is stored beside the one in use, to fall back on", async () => {
  const paths = ["es", "en", "fr"].map((tag) => `languages/${tag}/lesson.bin`);
  const sizes = Object.fromEntries(paths.map((path) => [path, 1]));
  const stored = [];
  const globals = {
    SITE: { pages: [], large: [], sizes, language: "es" },
    self: { registration: { scope: "" }, skipWaiting() {} },
    location: { search: "?lang=en" },
    caches: { match() {}, open: () => ({ put: (path) => stored.push(path) }) },
    fetch: async () => new Response("1"),
  };
  const code = readFileSync(inWeb("pages/service-worker.js"), "utf-8");
  new Function("globals", `with (globals) { ${code} }`)(globals);
  await new Promise((waitUntil) => globals.self.oninstall({ waitUntil }));
  assert.deepEqual(stored.sort(), paths.slice(0, 2).sort());
});
