// driver.js STAGE - for each test's name on stdin, run it and print its failure or null, as JSON.
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";

import { launch } from "./chromium.js";
import { run, tests } from "./harness.js";

const here = new URL(".", import.meta.url);
for (const file of readdirSync(here))
  if (file.endsWith(".test.js")) await import(new URL(file, here));

const browser = await launch();
console.log(tests.size);

for await (const name of createInterface({ input: process.stdin })) {
  const failure = await run(browser, name).catch((fault) => fault.stack);
  console.log(JSON.stringify(failure ?? null));
}
await browser.close();
