// What the tests share. Each gets a fresh page, and fails on any fault in a script, any breach of
// the page's policy, any dialog, and any request to another host.
import assert from "node:assert/strict";

import axe from "axe-core";

const PATIENCE_MS = 60_000;

/** See stage.py. */
export const stage = JSON.parse(process.argv[2]);
export const ourPlaces = new Set([
  stage.url,
  stage.empty.url,
  stage.troubles.url,
  stage.file,
  "data:",
]);
export const tests = new Map();

export function test(name, body) {
  tests.set(name, body);
}

export async function run(browser, name) {
  const context = await browser.newContext({
    baseURL: stage.url,
    locale: "en",
    reducedMotion: "reduce",
  });
  const page = await context.newPage();
  const faults = [];
  const isOurs = (url) => [...ourPlaces].some((own) => url.startsWith(own));

  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (fault) => faults.push(fault.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => isOurs(request.url()) || faults.push(request.url()));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load"))
      faults.push(message.text());
  });

  try {
    await tests.get(name)(page);
    assert.deepEqual(faults, []);
  } catch (fault) {
    const shown = await page.locator("body").innerText();
    return `${fault.stack}\n${faults.join("\n")}\n\n${page.url()} shows:\n${shown.slice(0, 1500)}`;
  } finally {
    await context.close();
  }
}

export async function signIn(page, token = stage.tokens.admin, url = stage.url) {
  const reply = await page.request.post(`${url}/api/v1/session`, {
    data: { token },
    headers: { "X-Tare-Page": "1" },
  });
  assert.equal(reply.status(), 200);
}

/** Calls the API as a script would. A string is sent as it is. */
export async function api(
  method,
  path,
  body,
  { url = stage.url, token = stage.tokens.admin } = {},
) {
  const isJson = typeof body === "object";
  const reply = await fetch(`${url}/api/v1${path}`, {
    method,
    headers: {
      Authorization: `Bearer ${token}`,
      ...(isJson && { "Content-Type": "application/json" }),
    },
    body: isJson ? JSON.stringify(body) : body,
  });
  return reply.status === 204 ? null : reply.json();
}

/** Waits until the text is shown there. */
export const see = (where, text) =>
  where.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (where, name) =>
  where
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
export const follow = (where, name) => where.getByRole("link", { name }).first().click();

/** Waits until there are that many. */
export async function count(locator, number) {
  await locator.nth(number).waitFor({ state: "detached" });
  if (number > 0) await locator.nth(number - 1).waitFor({ state: "attached" });
}

/** Asks the page, since what the driver knows of its address lags behind. */
export const parameter = async (page, name) =>
  new URL(await page.evaluate(() => window.location.href)).searchParams.get(name);

async function findViolations(page, options = {}) {
  const { violations } = await page.evaluate((settings) => window.axe.run(settings), options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** Holds the page against axe's rules; its colours again in the dark; and its width on a phone. */
export async function audit(page) {
  await count(page.locator(".loading"), 0);
  await page.evaluate(axe.source);
  assert.deepEqual(await findViolations(page), []);

  const size = page.viewportSize();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.locator("html[data-theme=dark]").waitFor();
  assert.deepEqual(await findViolations(page, { runOnly: ["color-contrast"] }), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(size);
  await page.locator("html[data-theme=light]").waitFor();

  // Plots are made anew for a theme, and resized a frame later.
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}
