import assert from "node:assert/strict";
import { createServer } from "node:http";

import { api, audit, count, follow, press, see, signIn, stage, test } from "./harness.js";

const { empty } = stage;

test("an empty server leads from its one-time link to a first project", async (page) => {
  await page.goto(empty.url);
  await see(page, "open the link that the server printed");
  await audit(page);

  await page.goto(empty.link);
  await page.getByLabel("Name").fill("no good");
  await page.getByLabel("Repository").fill("/srv/first.git");
  await press(page, "Add project");
  await see(page.getByRole("alert"), "name");
  assert.equal(page.url(), `${empty.url}/`);

  await page.getByLabel("Name").fill("first");
  await press(page, "Add project");
  for (const text of ["tare submit --project first", "No history yet"]) await see(page, text);
  await audit(page);
  await follow(page, "Queue");
  await see(page, "No worker is connected");

  await page.goto(empty.link);
  await see(page.getByRole("alert"), "link");
});

test("a private project asks for a token, and signing out hides it again", async (page) => {
  await page.goto("/projects/imports?q=case07");
  await follow(page.getByRole("alert"), "sign in");
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await see(page.getByRole("alert"), "token");
  await audit(page);

  await page.getByLabel("Token").fill(` ${stage.tokens.submitter} `);
  await page.keyboard.press("Enter");
  await see(page.locator("#benchmarks"), "Case07");
  assert.equal(await page.evaluate(() => document.cookie), "");

  await press(page, "Sign out");
  await see(page.getByRole("alert"), "Unknown project");
  await count(page.locator(".plot-card"), 0);
});

test("signing in returns only to a page of this server", async (page) => {
  await page.goto(`/sign-in?next=${encodeURIComponent(`${empty.url}/queue`)}`);
  await page.getByLabel("Token").fill(stage.tokens.submitter);
  await press(page, "Sign in");
  await page.waitForURL(`${stage.url}/`);
  await see(page, "imports");
  await audit(page);
});

test("over plain HTTP to another machine, signing in asks first", async (page) => {
  await page.addInitScript(() => {
    const answers = [false, true];
    Object.defineProperty(window, "isSecureContext", { value: false });
    window.confirm = () => answers.shift();
  });
  await page.goto("/sign-in");
  await page.getByLabel("Token").fill(stage.tokens.submitter);
  await press(page, "Sign in");
  await see(page.getByRole("alert"), "Nothing was sent");
  assert.deepEqual(await page.context().cookies(), []);

  await press(page, "Sign in");
  await page.waitForURL(`${stage.url}/`);
});

test("a page of another origin cannot act with the cookie", async (page) => {
  await signIn(page);
  await page.goto(`${empty.url}/healthz`);
  const revision = await api("GET", stage.revisions.regressed);

  const reply = page.waitForResponse("**/accept");
  await page.evaluate(
    (url) =>
      fetch(url, {
        method: "POST",
        mode: "no-cors",
        credentials: "include",
        body: '{"reason": "no"}',
      }).catch(() => null),
    `${stage.url}/api/v1/revisions/${revision.id}/accept`,
  );
  assert.equal((await reply).status(), 403);
  assert.equal((await api("GET", stage.revisions.regressed)).accepted, null);
});

test("tokens are made, shown once and revoked", async (page) => {
  await page.goto("/settings");
  await see(page, "These settings are for administrators");
  await signIn(page);
  await page.reload();

  await page.getByLabel("Whose it is").fill("nightly job");
  await page.getByLabel("Role").selectOption("submitter");
  await page.getByLabel("Days until it expires").fill("30");
  await press(page, "Create token");
  const token = await page.getByRole("alert").locator("pre").innerText();
  assert.equal((await api("GET", "/session", undefined, { token })).role, "submitter");
  await audit(page);

  const line = page.getByRole("row", { name: "nightly job" });
  await press(line, "Revoke…");
  await press(page, "Revoke");
  await count(line, 0);
  assert.equal((await api("GET", "/session", undefined, { token })).status, 401);
});

test("a project's settings are saved, and its secrets never come back", async (page) => {
  await api("POST", "/projects", {
    name: "edited",
    repository: "/srv/edited.git",
    followed_branches: [],
  });
  await signIn(page);
  await page.goto("/projects/edited/settings");

  await page.getByLabel("Public").check();
  await page.getByLabel("Trusted branches").fill("stable, release/1");
  await page.getByLabel("Username for fetching").fill("tare");
  await page.getByLabel("Password for fetching").fill("a password");
  await press(page, "Save");
  await see(page, "One is stored");
  assert.equal(await page.getByLabel("Password for fetching").inputValue(), "");

  await page.reload();
  await press(page, "Save");
  await see(page, "Saved.");
  const project = await api("GET", "/projects/edited");
  assert.deepEqual(
    [project.public, project.trusted_branches, project.followed_branches, project.has_credentials],
    [true, ["stable", "release/1"], [], true],
  );
  await audit(page);
});

test("an outgoing webhook is added with its secret, and removed", async (page) => {
  await api("POST", "/projects", {
    name: "hooked",
    repository: "/srv/hooked.git",
    followed_branches: [],
  });
  await signIn(page);
  await page.goto("/projects/hooked/settings");

  const section = page.locator("#hooks");
  await section.getByLabel("Address to post to").fill(`${empty.url}/hook`);
  await press(section, "Add webhook");
  await see(section.getByRole("alert").locator("pre"), /\w{20}/);
  await see(section.getByRole("row"), `${empty.url}/hook`);

  await press(section, "Remove…");
  await press(section, "Remove");
  await count(section.getByRole("row"), 0);
  assert.deepEqual((await api("GET", "/projects/hooked/hooks")).hooks, []);
});

test("a review system that refuses the token says so, and can be disconnected", async (page) => {
  const forge = createServer((_, reply) =>
    reply.writeHead(401).end('{"message": "no such token"}'),
  );
  await new Promise((resolve) => forge.listen(0, "127.0.0.1", resolve).unref());
  await api("POST", "/projects", {
    name: "connected",
    repository: "/srv/connected.git",
    followed_branches: [],
  });
  await signIn(page);
  await page.goto("/projects/connected/settings");

  const section = page.locator("#review-system");
  await section.getByLabel("System").selectOption("gitea");
  await section.getByLabel("Its address").fill(`http://127.0.0.1:${forge.address().port}`);
  await section.getByLabel("Repository there").fill("owner/name");
  await section.getByLabel("Access token").fill("a-token");
  await section.getByLabel("Comment only when something moved").check();
  await press(section, "Connect");
  await see(section.getByRole("alert"), /Not connected.*401/);

  const { kind, quiet } = await api("GET", "/projects/connected/review-system");
  assert.deepEqual([kind, quiet], ["gitea", true]);
  await press(section, "Disconnect…");
  await press(section, "Disconnect");
  await count(section.getByRole("alert"), 0);
  assert.equal((await api("GET", "/projects/connected/review-system")).status, 404);
  forge.close();
});

test("the theme follows the system until it is chosen, and the keyboard can skip the bar", async (page) => {
  const background = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await see(page, "words");
  const dark = await background();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("main:focus").waitFor();

  await press(page, "Use the light theme");
  await page.reload();
  await see(page, "words");
  assert.notEqual(await background(), dark);
});
