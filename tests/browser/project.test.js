import assert from "node:assert/strict";

import { api, audit, count, follow, parameter, press, see, signIn, test } from "./harness.js";

const PROSE = "/projects/words/history?benchmark=prose&metric=instructions";
const SLOWER = "Let the hash find the end of a word itself";

/** Moves the pointer to one of the plot's `total` commits. */
async function pointAt(page, index, total) {
  const area = page.locator(".u-over").first();
  await area.scrollIntoViewIfNeeded();
  const box = await area.boundingBox();
  await page.mouse.move(box.x + (box.width * (index + 0.5)) / total, box.y + box.height / 2, {
    steps: 3,
  });
}

/** The texts that the page's canvases were asked to draw. */
async function recordLabels(page) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.labels = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      window.labels.push(text);
      fillText.call(this, text, ...place);
    };
  });
  return (wanted) => page.waitForFunction((text) => window.labels.includes(text), wanted);
}

test("a project has its reviews, its changes with their blame, and plots", async (page) => {
  await page.goto("/");
  await follow(page, "words");
  await see(page.getByRole("row", { name: "Give the table more buckets" }), "improved");
  await count(page.locator("#benchmarks canvas"), 2);

  const change = page.locator("#changes").getByRole("row", { name: SLOWER });
  await see(change, "regressed");
  await audit(page);

  await follow(change, "Blame");
  await see(page.locator(".cause"), "table.c");
  await page.goBack();
  await follow(page, SLOWER);
  await see(page.locator(".cause"), "table.c");
  await audit(page);
});

test("a plot shows commits on hover, zooms, and compares two that are picked", async (page) => {
  const { points } = await api("GET", PROSE);
  await page.goto(PROSE);

  await pointAt(page, 6, points.length);
  await see(page.locator(".tip"), SLOWER);
  await see(page.locator(".tip"), Math.round(points[6].value).toLocaleString("en"));
  await audit(page);

  await pointAt(page, 4.2, points.length);
  await page.mouse.down();
  await pointAt(page, 7.8, points.length);
  await page.mouse.up();
  assert.deepEqual([await parameter(page, "from"), await parameter(page, "to")].map(Number), [
    points[4].position,
    points[8].position,
  ]);
  await press(page, "Reset zoom");

  for (const index of [7, 4]) {
    await pointAt(page, index, points.length);
    await page.mouse.down();
    await page.mouse.up();
  }
  await follow(page, "Compare them");
  assert.deepEqual(
    [await parameter(page, "base"), await parameter(page, "head")],
    [points[4].commit, points[7].commit],
  );
  await see(page.locator(".verdict"), "Regressed");
  await audit(page);
});

test("a plot works by keyboard", async (page) => {
  await page.goto(PROSE);
  await page.getByRole("application").focus();
  await page.keyboard.press("Home");
  await see(page.locator(".tip"), "Count the words of a text");

  for (const key of ["Enter", "End", "Enter", "+"]) await page.keyboard.press(key);
  await see(page, "Reset zoom");
  await follow(page, "Compare them");
  await see(page.locator(".verdict"), "Improved");
});

test("a plot zooms under a finger", async (page) => {
  await page.goto(PROSE);
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...shares) =>
    device.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: shares.map((share) => ({ x: x + width * share, y: y + 50 })),
    });

  await touch("touchStart", 0.3);
  for (const share of [0.4, 0.5, 0.6]) await touch("touchMove", share);
  await touch("touchEnd");
  await see(page, "Reset zoom");
  assert.equal((await parameter(page, "to")) - (await parameter(page, "from")), 5);
});

test("a plot marks change points, and breaks where the environment changed", async (page) => {
  const awaitLabel = await recordLabels(page);
  await signIn(page);
  await page.goto("/projects/imports");
  await follow(page.locator("#benchmarks"), "Case03");

  const change = page.locator("#changes tbody tr");
  await count(change, 1);
  await awaitLabel(await change.locator("b").innerText());
  await awaitLabel("new environment");

  await pointAt(page, 29, 40);
  await see(page.locator(".tip"), "old-machine");
  await pointAt(page, 30, 40);
  await see(page.locator(".tip"), "new-machine");
});

test("benchmarks are paged and searched on the server", async (page) => {
  await signIn(page);
  await page.goto("/projects/imports");
  const [section, plots] = [page.locator("#benchmarks"), page.locator(".plot-card")];
  await see(section, "14 plots");
  await count(plots, 12);

  await press(section, "Next");
  await count(plots, 2);
  await page.getByLabel("Search benchmarks").fill("case07");
  await count(plots, 1);
  await page.reload();
  await see(plots, "Case07");
});

test("a commit that moved nothing is compared with its parent", async (page) => {
  await page.goto("/projects/words/commits");
  await follow(page, "Describe the output");
  await see(page.locator(".verdict"), "Unchanged");
});

test("two commits are picked from the list, or typed", async (page) => {
  await page.goto("/projects/words/commits");
  await page.getByRole("row", { name: SLOWER }).getByLabel("as the base").check();
  await page.getByRole("row", { name: "Prepare a release" }).getByLabel("as the head").check();
  await audit(page);
  await follow(page, "Compare them");
  await see(page.locator(".verdict"), "Improved");

  await page.getByLabel("Head", { exact: true }).fill("0123456789");
  await press(page, "Compare");
  await see(page.getByRole("alert"), "0123456789");
});

test("commits with imported results are picked from the list too", async (page) => {
  await signIn(page);
  await page.goto("/projects/imports/commits");
  await page.getByLabel("14eeeeee as the base").check();
  await page.getByLabel("15eeeeee as the head").check();
  await follow(page, "Compare them");
  await see(page.locator(".verdict"), "Regressed");
});
