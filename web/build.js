// build.js FOLDER - bundle the dashboard, and write the page that `tare compare --html` fills.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const source = fileURLToPath(new URL("src", import.meta.url));
const folder = process.argv[2];

buildSync({
  entryPoints: [`${source}/main.tsx`, `${source}/styles/main.css`],
  entryNames: "app",
  outdir: folder,
  bundle: true,
  minify: true,
  target: ["chrome123", "firefox120", "safari17.5"],
  banner: { js: "/*! Holds Preact, uPlot and Prism, each under the MIT licence. */" },
  logLevel: "warning",
});

for (const name of ["index.html", "icon.svg"])
  copyFileSync(`${source}/${name}`, `${folder}/${name}`);

const [script, style] = ["js", "css"].map((kind) => readFileSync(`${folder}/app.${kind}`, "utf8"));
const icon = readFileSync(`${source}/icon.svg`, "base64");
const allow = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy =
  `default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}; img-src data:; ` +
  "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

// A comment's opening would change how the browser finds the script's end.
if (/<!--[^]*<script/i.test(script)) throw new Error("the script cannot stand inline");

// It ends inside the element that takes the report.
writeFileSync(
  `${folder}/report.html`,
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tare</title>
<link rel="icon" href="data:image/svg+xml;base64,${icon}">
<style>${style}</style>
<script type="module">${script}</script>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="report">`,
);
