// States that are rare, on the server of troubles.py.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";

import { api, audit, follow, ourPlaces, press, see, signIn, stage, test } from "./harness.js";

const { url, token, held, expired, forge } = stage.troubles;

async function open(page, path) {
  await signIn(page, token, url);
  await page.goto(url + path);
}

test("a held revision is approved, and says that no worker is there", async (page) => {
  await open(page, held);
  await see(page, "A maintainer must approve");
  await audit(page);
  await press(page, "Approve and run");
  await see(page, "No worker is connected");
});

test("a project shows its failed posts and its drift", async (page) => {
  await open(page, "/projects/demo");
  await see(page, "Validation <b>Failed</b>");
  await see(page, "slow drift up to here");
  await audit(page);
});

test("an expired report keeps its numbers", async (page) => {
  await open(page, expired);
  await see(page, "the numbers are as measured");
  await see(page, "The logs have expired");
  await see(page, "+4");
});

test("a review system is connected", async (page) => {
  await open(page, "/projects/fresh/settings");
  await page.getByLabel("Its address").fill(forge.url);
  await page.getByLabel("Repository there").fill(forge.repository);
  await page.getByLabel("Access token").fill(forge.token);
  await page.getByLabel("Name of the status").fill("speed");
  await press(page, "Connect");
  await see(page, "Connected as perfbot");

  const system = await api("GET", "/projects/fresh/review-system", undefined, { url, token });
  assert.equal(system.webhook, "created");

  await page.reload();
  assert.equal(await page.getByLabel("Name of the status").inputValue(), "speed");
});

test("the pages work under a path of a proxy", async (page) => {
  const proxy = createServer((asked, reply) => {
    const { method, headers } = asked;
    const inner = request(url + asked.url.slice("/ci/tare".length), { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(inner.on("error", () => reply.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const root = `http://127.0.0.1:${proxy.address().port}/ci/tare`;
  ourPlaces.add(`${root}/`);

  try {
    await page.goto(root + expired);
    await follow(page, "Sign in");
    await page.getByLabel("Token").fill(token);
    await press(page, "Sign in");
    await see(page, "the numbers are as measured");

    const links = await page.locator("a[href^='/']").evaluateAll((all) => all.map((a) => a.href));
    assert.ok(links.length > 3 && links.every((link) => link.startsWith(`${root}/`)), links.join());
    await follow(page, "Queue");
    await page.reload();
    await see(page, "Workers");
    await page.goto("about:blank");
  } finally {
    proxy.close().closeAllConnections();
  }
});
