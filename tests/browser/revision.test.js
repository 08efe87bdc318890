import assert from "node:assert/strict";

import { api, audit, count, follow, press, see, signIn, stage, test } from "./harness.js";

const submit = (review, patch) => api("POST", `/projects/words/revisions?review=${review}`, patch);

test("a running revision shows its progress and log live, and can be canceled", async (page) => {
  await signIn(page, stage.tokens.submitter);
  const { id } = await submit("live", stage.patches.endless);

  try {
    await page.goto(`/revisions/${id}`);
    await see(page.locator(".verdict"), "Building the head");
    await see(page.locator("#logs pre"), "still at it");
    await audit(page);

    await follow(page, "Queue");
    await see(page.getByRole("row", { name: "Build for ever" }), "running");
    await see(page.locator("#workers"), "busy");
    await audit(page);

    await follow(page, "Build for ever");
    await press(page, "Cancel");
    await see(page.locator(".verdict"), "Canceled");
  } finally {
    await api("POST", `/revisions/${id}/cancel`);
  }
});

test("only an administrator may accept and rerun", async (page) => {
  const { id } = await submit("accepted", stage.patches.broken);
  const actions = page.getByRole("button", { name: /Accept|Rerun/ });
  await signIn(page, stage.tokens.submitter);
  await page.goto(`/revisions/${id}`);
  await see(page.locator(".verdict"), "Inconclusive");
  await see(page, "Sign out");
  assert.equal(await actions.count(), 0);

  await signIn(page);
  await page.reload();
  await press(page, "Accept…");
  await page.getByLabel("Reason").fill("It is <b>meant</b> to");
  await audit(page);
  await page.getByLabel("Reason").press("Enter");
  await see(page.locator(".notice"), "It is <b>meant</b> to");
  assert.equal((await api("GET", `/revisions/${id}`)).accepted.reason, "It is <b>meant</b> to");

  await press(page, "Rerun");
  await see(page, "Revision 2 of 2");
  await see(page.locator(".verdict"), "Inconclusive");
  await count(actions, 2);
});

test("imported results have no log, and cannot be run again", async (page) => {
  const query = `commit=${"a".repeat(40)}&base=${"b".repeat(40)}&review=1&from=go`;
  const line = "BenchmarkCase00-2 100 1000 ns/op\n";
  const { revision } = await api("POST", `/projects/imports/results?${query}`, line);

  await signIn(page);
  await page.goto(`/revisions/${revision}`);
  await see(page, "Revision 1 of 1");
  await see(page, "Accept…");
  await see(page.locator(".verdict"), "Inconclusive");
  await count(page.getByRole("button", { name: "Rerun" }), 0);
  await count(page.getByRole("heading", { name: "Logs" }), 0);
});

test("a patch that does not apply says why", async (page) => {
  const { id } = await submit("refused", stage.patches.improved.replace("8192", "1"));
  await page.goto(`/revisions/${id}`);
  await see(page.locator(".verdict"), "Refused");
  await see(page.locator(".verdict"), "table.c");
});

test("a review lists its revisions in order, and compares any two", async (page) => {
  await page.goto("/projects/words/reviews/1");
  const lines = page.getByRole("group", { name: "Revisions" }).locator("tbody tr");
  await see(lines.nth(0), "regressed");
  await see(lines.nth(1), "improved");
  await see(page.locator(".verdict"), "fewer instructions");
  await audit(page);

  await page.getByLabel("Compare from revision 2").check();
  await see(page, "Nothing to compare");
  await page.getByLabel("Compare to revision 1").check();
  await page.reload();
  await see(page, "Revision 1 against revision 2");
  await see(page.locator(".verdict"), "more instructions");
});

test("loading and errors say what is happening, and a lost server is tried again", async (page) => {
  let resolve;
  const promise = new Promise((resolver) => (resolve = resolver));
  await page.route("**/report", (route) => promise.then(() => route.abort()), { times: 1 });
  await page.goto(stage.revisions.unchanged);
  await see(page, "Loading the report");
  resolve();
  await see(page.getByRole("alert"), "The server cannot be reached. Trying again");
  await see(page.locator(".verdict"), "Unchanged");

  await page.goto("/revisions/99999");
  await see(page.getByRole("alert"), "Unknown revision '99999'. If it is private, sign in.");
  await audit(page);
  await page.goto("/projects/words/nothing");
  await see(page, "There is nothing at this address");
});
