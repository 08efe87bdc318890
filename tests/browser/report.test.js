import assert from "node:assert/strict";

import { api, audit, count, follow, parameter, press, see, stage, test } from "./harness.js";

const { regressed, improved, unchanged, markup, broken } = stage.revisions;
const grouped = (number) => number.toLocaleString("en");

test("the verdict is a sentence that agrees with the terminal's", async (page) => {
  for (const revision of [regressed, improved, unchanged, broken]) {
    const text = await (await fetch(`${stage.url}/api/v1${revision}/report?format=text`)).text();
    const [, word, sentence] = /^(\w+): (.*?)(, and \d+ more rows? \w+)?\.( [A-Z]|$)/m.exec(text);

    await page.goto(revision);
    assert.equal(await page.locator(".verdict-word").innerText(), word);
    assert.equal(
      (await page.locator(".verdict-sentence").innerText()).toLowerCase(),
      `${sentence.toLowerCase()}.`,
    );
  }
});

test("a report with every part is accessible", async (page) => {
  await page.goto(regressed);
  for (const part of ["results", "patch", "functions", "flame", "loops", "events", "logs"])
    await page.locator(`#${part}`).waitFor();
  await audit(page);
});

test("rows have their change, threshold and history, and filters that a link keeps", async (page) => {
  const { rows } = await api("GET", `${regressed}/report`);
  const row = rows.find(
    ({ benchmark, metric }) => benchmark === "prose" && metric === "instructions",
  );
  await page.goto(regressed);

  const lines = page.locator("#results tbody tr");
  const line = lines.filter({ hasText: "prose instructions" });
  for (const text of [
    grouped(row.base),
    grouped(row.head),
    `+${row.percent.toFixed(2)}%`,
    `±${Number(row.threshold.toPrecision(3))}%`,
    "regressed",
  ])
    await see(line, text);
  assert.ok(
    (await line.locator(".sparkline polyline").first().getAttribute("points")).split(" ").length >
      10,
  );

  await press(page, /^All/);
  await page.getByLabel("Search rows").fill("PROSE _time");
  await count(lines, 2);
  await page.reload();
  await see(lines, "cpu_time");
  await count(lines, 2);

  await page.getByLabel("Search rows").fill("nothing of the kind");
  await see(page, "No row matches");
});

test("the cause leads to its line, whose cost is in the margin", async (page) => {
  const { blame, diff } = await api("GET", `${regressed}/report`);
  const costs = diff[0].hunks.flat().find((line) => line.head === blame[0].line).costs;
  await page.goto(regressed);
  await follow(page.locator(".cause"), `words.c:${blame[0].line}`);

  const line = page.locator(".line.target");
  await see(line, "strchr");
  await see(line.locator("[data-token~=keyword]"), "return");
  for (const benchmark of ["prose", "dictionary"]) {
    await press(page.locator("#patch"), benchmark);
    await line.getByTitle(`${grouped(costs[benchmark])} instructions`).waitFor();
  }
  await see(page.locator("#functions"), "strchr");
});

test("the flame graph zooms, searches and obeys the keyboard", async (page) => {
  await page.goto(regressed);
  const [flame, frames] = [page.locator("#flame"), page.locator(".frame")];
  const widthOf = async (frame) => (await frame.boundingBox()).width;
  const whole = await widthOf(frames.first());

  await flame.getByLabel("Find a function").fill("table_add");
  await see(flame, /^1 frame, [\d.]+% of the head/);
  const found = page.locator(".frame[data-match=true]");
  assert.ok((await widthOf(found)) < whole * 0.9);

  await found.click();
  await page.reload();
  assert.equal(await widthOf(found), whole);
  await press(flame, "Reset zoom");
  await flame.getByText("Reset zoom").waitFor({ state: "detached" });

  await frames.first().focus();
  await page.keyboard.press("ArrowDown");
  const [name] = (await frames.nth(1).getAttribute("aria-label")).split(" ");
  await see(flame.locator(".readout"), name);
  await page.keyboard.press("Enter");
  await see(flame, "Reset zoom");
  assert.equal(await parameter(page, "zoom"), await frames.first().getAttribute("data-frame"));
});

test("a loop shows both sides, with instructions, pressure and bottleneck", async (page) => {
  const { loops } = await api("GET", `${regressed}/report`);
  await page.goto(
    `${regressed}?open=${loops
      .slice(0, 10)
      .map((_, index) => index)
      .join(".")}`,
  );

  const loop = loops.find(({ base, head }) => base && head);
  const card = page
    .locator(".loop")
    .filter({ hasText: loop.head.bottleneck })
    .filter({ hasText: loop.benchmark })
    .first();
  for (const [index, side] of [loop.base, loop.head].entries()) {
    const shown = card.locator(".side").nth(index);
    await see(shown, side.bottleneck);
    await see(shown, side.instructions[0].text);
    await count(shown.locator("tbody tr"), side.instructions.length);
  }
  await see(card.locator(".pressure"), Object.keys(loop.head.pressure)[0]);
});

test("a failed build shows why, and each step's log opens", async (page) => {
  await page.goto(broken);
  await see(page.locator("pre b"), "error");
  await see(page.locator("#patch"), "no such thing");

  const logs = page.locator("#logs");
  await logs.getByText("Building the head").click();
  await see(logs.locator("pre"), "no such thing");
  await audit(page);
});

test("a patch's text stays text, and its unexecuted lines are marked", async (page) => {
  await page.goto(markup);
  assert.equal(await page.locator("h1").innerText(), stage.markup);
  await see(page.locator("#patch"), "<b>bold.txt");
  await page.locator(".file").last().scrollIntoViewIfNeeded();
  await see(page.locator(".line").filter({ hasText: `puts("${stage.markup}")` }), "not run");

  await follow(page, "Revision 1");
  await see(page, "Review a/b");
  assert.equal(await page.locator("img").count(), 0);
});

test("changed dependencies are listed, and reused rows say so", async (page) => {
  await page.goto(markup);
  await see(page.locator("#dependencies").getByRole("row", { name: "letters" }), "1.2.3");
  await page.goto(unchanged);
  await see(page.locator("#results").getByRole("row", { name: "prose instructions" }), "reused");
});

test("compare --html writes a page that needs nothing else", async (page) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(stage.file);

  await see(page.locator("h1"), stage.markup);
  await see(page.locator(".verdict"), "more instructions");
  await press(page.locator("#flame"), /^table_add/);
  await see(page, "Reset zoom");
  await page.getByText("Building the head").first().click();
  await see(page.locator("#logs pre"), "words.o");
  await see(page.locator(".variants"), "-O1 regressed");
  await see(page.locator(".verdict"), /Geometric mean of instructions: \+\d/);
  await audit(page);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith("data:")),
    [stage.file],
  );
});
