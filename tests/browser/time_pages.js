// time_pages.js PAGES - for tests/bench/bench_web.py. PAGES is JSON: {name: [url, selector]}.
// Prints, for each, the median milliseconds from navigation until that element has been painted.
import { launch } from "./chromium.js";

const ROUNDS = 5;

function watchFor(selector) {
  window.painted = new Promise((resolve) => {
    const look = () => {
      if (document.querySelector(selector)) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}

/** With an empty cache each time, but with the tab's process already started. */
async function time(browser, url, selector) {
  const page = await browser.newPage();
  await page.goto(new URL("/healthz", url).href);
  await page.addInitScript(watchFor, selector);
  await page.goto(url);

  const milliseconds = await page.evaluate(() => window.painted);
  await page.close();
  return milliseconds;
}

const browser = await launch();
const medians = {};

for (const [name, [url, selector]] of Object.entries(JSON.parse(process.argv[2]))) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await time(browser, url, selector));
  medians[name] = times.sort((a, b) => a - b)[ROUNDS >> 1];
}

await browser.close();
console.log(JSON.stringify(medians));
