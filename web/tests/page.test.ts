// Uses the page in headless Chromium, as a person would. The steps follow each other. With BUNSHIN_SCREENSHOTS set to a
// folder, it leaves pictures there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { makeSite } from "../site.ts";
import { build, type NativeInfo, native, root } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "bunshin-page-"));
const site = await makeSite(build, 0);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  await site.close();
  rmSync(folder, { recursive: true });
});

// With reduced motion it starts paused, and draws only when something changes. That spares a machine with no GPU.
const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, reducedMotion: "reduce" });
page.setDefaultTimeout(300_000);
const requests: string[] = [];
const complaints: string[] = [];
page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));

const text = (selector: string) => page.locator(selector).innerText();
const settled = () => page.locator("body[aria-busy=false]").waitFor();
const asset = (name: string) => join(root, "assets", name);

async function pick(input: string, ...paths: string[]): Promise<void> {
  await page.setInputFiles(input, paths);
  await settled();
}

async function drop(target: string, files: Record<string, Uint8Array | string>): Promise<void> {
  const given = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, given);
  await page.dispatchEvent("body", "dragenter", { dataTransfer });
  assert.ok(await page.isVisible("#drop"));
  await page.dispatchEvent(target, "drop", { dataTransfer });
  await settled();
}

/** A small copy of the next picture, as red, green, blue and alpha. */
function picture(): Promise<number[]> {
  return page.evaluate(async () => {
    const view = document.querySelector("canvas") as HTMLCanvasElement;
    view.dispatchEvent(new Event("webglcontextrestored")); // asks for a frame
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(96, 96).getContext("2d") as OffscreenCanvasRenderingContext2D;
    copy.drawImage(view, 0, 0, 96, 96);
    return [...copy.getImageData(0, 0, 96, 96).data];
  });
}

function share(pixels: number[], matches: (at: number) => boolean): number {
  return pixels.filter((_, at) => at % 4 === 0 && matches(at)).length / (pixels.length / 4);
}
const changed = (a: number[], b: number[]) => share(a, (at) => Math.abs(a[at] - b[at]) > 24);
const green = (pixels: number[]) => share(pixels, (at) => pixels[at + 1] > 50 + Math.max(pixels[at], pixels[at + 2]));

async function screenshot(name: string): Promise<void> {
  const place = process.env.BUNSHIN_SCREENSHOTS;
  if (place) await page.screenshot({ path: join(place, `${name}.png`), fullPage: true });
}

test("opens on our crowd, which the keyboard can resize, turn and set to a clip", async () => {
  await page.goto(`${site.url}?clones=${process.env.BUNSHIN_SCREENSHOTS ? 300 : 5}`);
  await settled();
  assert.deepEqual([await text("#message"), await text("#name")], ["", "ninja.glb"]);
  await screenshot("desktop");
  const crowd = await picture();
  await page.press("#clones", "Home");
  assert.equal(await text("#count"), "1 clone");
  const alone = await picture();
  assert.ok(changed(crowd, alone) > 0.03);
  await page.getByRole("radio", { name: /^get_up / }).press("Space");
  const lying = await picture();
  assert.ok(changed(alone, lying) > 0.01);
  await page.press("#view", "ArrowUp");
  assert.ok(changed(lying, await picture()) > 0.002);
});

test("draws a dropped character with the texture that is dropped later, and keeps its names as text", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const file = `xof 0303txt 0032
    Mesh { 3; -1;0;0;, 1;0;0;, 0;2;0;; 2; 3;0,1,2;, 3;2,1,0;;
      MeshNormals { 1; 0;0;-1;; 2; 3;0,0,0;, 3;0,0,0;; }
      MeshTextureCoords { 3; 0;0;, 1;0;, 0;1;; }
      MeshMaterialList { 1; 2; 0,0;; Material { 1;1;1;1;; 8; 0;0;0;; 0;0;0;; TextureFilename { "${name}.tga"; } } } }`;
  await drop("body", { [`${name}.x`]: file });
  assert.equal(await text("#name"), `${name}.x`);
  assert.ok((await text("#warning-list")).includes(`${name}.tga`));
  assert.equal(await page.locator("aside img").count(), 0);
  assert.equal(green(await picture()), 0);
  const greenPixel = Uint8Array.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 255, 0);
  await drop("body", { [`${name}.tga`]: greenPixel });
  assert.ok(green(await picture()) > 0.05);
});

test("retargets a motion, plays it, and shows the cost of a crowd", async () => {
  await pick("#open", asset("toadstool.glb"));
  assert.match(await text("#facts"), /1,420 triangles · 0 clips/);
  const resting = await picture();
  await drop("#drop-motion", { "thrust.glb": readFileSync(asset("ninja_thrust.glb")) });
  assert.match(await text("#clips label:has(:checked)"), /^thrust/);
  const first = await picture();
  assert.ok(changed(resting, first) > 0.005);
  await page.press("#pause", "Enter");
  await page.getByText(/^\d+\.\d\d ms$/).waitFor();
  await page.press("#pause", "Enter");
  assert.ok(changed(first, await picture()) > 0);
  await page.press("#clones", "ArrowRight");
  assert.equal(await text("#count"), "2 clones");
});

test("gives the library's message for a bad or oversized file, and leaves what was shown", async () => {
  const before = await picture();
  const [cut, huge] = [join(folder, "cut.glb"), join(folder, "huge.fbx")];
  writeFileSync(cut, readFileSync(asset("ogre.glb")).subarray(0, 5000));
  writeFileSync(huge, "");
  truncateSync(huge, 300 << 20);
  await pick("#open", huge);
  assert.match(await text("#message"), /^huge.fbx: its 314572800 bytes pass the limit file_bytes/);
  await pick("#motion", cut);
  assert.match(await text("#message"), /cut.glb: /);
  await screenshot("error");
  await pick("#open", join(root, "LICENSE"));
  assert.match(await text("#message"), /^LICENSE: not a model in a known format/);
  assert.equal(await text("#name"), "toadstool.glb");
  assert.equal(changed(before, await picture()), 0);
});

test("shows progress while it loads, and can be stopped", async () => {
  const doing = await page.evaluate(async () => {
    document.querySelector<HTMLElement>("[data-sample=ogre]")?.click();
    const shown = document.querySelector("#doing") as HTMLElement;
    while (/^(Starting|Fetching|Reading)/.test(shown.textContent)) await new Promise((next) => setTimeout(next, 5));
    const seen = shown.checkVisibility() && shown.textContent;
    document.querySelector<HTMLElement>("#cancel")?.click();
    return seen;
  });
  assert.match(String(doing), /^(Opening ogre|Retargeting ninja).glb$/);
  await settled();
  assert.deepEqual([await text("#message"), await text("#name")], ["", "toadstool.glb"]);
});

test("downloads files that the native program opens", async () => {
  const want = native<NativeInfo>(["info", asset("toadstool.glb"), "--retarget", asset("ninja_thrust.glb")]);
  for (const format of ["glb", "bunshin"]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.press(`[data-format=${format}]`, "Enter"),
    ]);
    assert.equal(download.suggestedFilename(), `toadstool.${format}`);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    const { clips } = native<NativeInfo>(["info", path]);
    assert.deepEqual(
      clips.map((clip) => clip.name),
      ["thrust"],
    );
    assert.ok(Math.abs(clips[0].duration - want.clips[0].duration) < 1e-5);
  }
});

test("fits a phone's screen", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  for (const button of await page.locator("button:visible, .button").all()) {
    const box = await button.boundingBox();
    assert.ok(box && box.height >= 40 && box.x >= 0 && box.x + box.width <= 360, await button.innerText());
  }
  if (!process.env.BUNSHIN_SCREENSHOTS) return;
  await page.goto(site.url);
  await settled();
  await screenshot("phone");
});

test("has only fetched its own files, and has logged no error", () => {
  assert.ok(requests.length > 5);
  assert.deepEqual(
    requests.filter((request) => !request.startsWith(`GET ${site.url}`)),
    [],
  );
  assert.deepEqual(complaints, []);
});
