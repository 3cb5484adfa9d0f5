import { CrowdView } from "./draw/crowd_view.ts";
import { Bunshin } from "./engine/bunshin.ts";
import { Crowd } from "./engine/crowd.ts";
import { asSources, download, type Receiver, receiveDrops, receivePicks } from "./page/files.ts";
import { fetchOwn, glue, type Report, runJob } from "./page/jobs.ts";
import { element, showCharacter, showError, showProgress, showWarnings } from "./page/panel.ts";
import { Player } from "./page/player.ts";
import { type Format, fileName, type Outcome, type Source } from "./worker/protocol.ts";

/** Of the ninja's clips, those that look right on the spot. */
const sampleMix = ["stance", "walk", "run", "wave", "punch", "kick", "fireball", "crouch_kick", "victory", "idle"];
const ninjaTints = ["gi", "accent"];

/** How a character is shown. It stays the same when motions are added. */
interface Looks {
  tinted: string[];
  mix?: string[];
}

class Page {
  private readonly bunshin: Bunshin;
  private readonly code: WebAssembly.Module;
  private readonly player = new Player();
  private shown: (Omit<Outcome, "bytes"> & { clips: string[]; looks: Looks }) | undefined;
  private running: AbortController | undefined;

  constructor(bunshin: Bunshin, code: WebAssembly.Module) {
    this.bunshin = bunshin;
    this.code = code;
    const receive: Receiver = (sources, asMotions) =>
      this.run(async (report, signal) => {
        const [files, motions] = asMotions ? [[], await sources] : [await sources, []];
        await this.open(files, motions, undefined, report, signal);
      });
    receiveDrops(element("drop"), element("drop-motion"), receive);
    receivePicks(element("open"), false, receive);
    receivePicks(element("motion"), true, receive);
    element("cancel").addEventListener("click", () => this.running?.abort());
    for (const button of document.querySelectorAll<HTMLElement>("[data-sample]")) {
      button.addEventListener("click", () => this.openSample(String(button.dataset.sample), this.player.count));
    }
    for (const button of document.querySelectorAll<HTMLElement>("[data-format]")) {
      button.addEventListener("click", () => this.export(button.dataset.format as Format));
    }
  }

  /** All but the ninja get the ninja's clips. */
  openSample(name: string, count: number): void {
    this.run(async (report, signal) => {
      const fetchModel = async (model: string) =>
        asSources([[`${model}.glb`, await fetchOwn(`${model}.glb`, `Fetching the ${model}`, report, signal)]]);
      const isNinja = name === "ninja";
      const looks = { tinted: isNinja ? ninjaTints : [], mix: sampleMix };
      await this.open(
        await fetchModel(name),
        isNinja ? [] : await fetchModel("ninja"),
        { looks, count },
        report,
        signal,
      );
    });
  }

  /** One task at a time: a new one ends the last. One that fails leaves what is shown. */
  private async run(task: (report: Report, signal: AbortSignal) => Promise<void>): Promise<void> {
    this.running?.abort();
    const own = new AbortController();
    this.running = own;
    showError(undefined);
    showProgress({ doing: "Starting" });
    try {
      await task((progress) => own.signal.aborted || showProgress(progress), own.signal);
    } catch (error) {
      if (!own.signal.aborted) showError((error as Error).message);
    }
    if (this.running === own) showProgress(undefined);
  }

  private async open(
    files: Source[],
    motions: Source[],
    sample: { looks: Looks; count: number } | undefined,
    report: Report,
    signal: AbortSignal,
  ): Promise<void> {
    const job = { kind: "open", shown: this.shown?.recipe, files, motions } as const;
    const { recipe, bytes, warnings } = await runJob(this.code, job, report, signal);
    const before = this.shown?.recipe.character === recipe.character ? this.shown : undefined;
    const looks = sample?.looks ?? before?.looks ?? { tinted: [] };
    report({ doing: "Getting ready to draw" });
    const crowd = new Crowd(this.bunshin, bytes);
    const view = new CrowdView(crowd, looks.tinted);
    try {
      await this.player.stage.prepare(view);
      signal.throwIfAborted();
    } catch (error) {
      view.dispose();
      throw error;
    }

    const clips = crowd.clips.map((clip) => clip.name);
    const moving = [...clips.keys()].filter((clip) => crowd.clips[clip].moves);
    const mix = looks.mix ? moving.filter((clip) => looks.mix?.includes(clips[clip])) : moving;
    const play = (clip: number | undefined, atOnce: boolean) => {
      crowd.play(clip !== undefined ? [clip] : mix.length > 0 ? mix : [...clips.keys()], atOnce);
      this.player.redraw();
    };
    const added = [...clips.keys()].filter((clip) => !before?.clips.includes(clips[clip]));
    const chosen = sample
      ? undefined
      : (added.find((clip) => moving.includes(clip)) ?? added[0] ?? moving[0] ?? [...clips.keys()][0]);
    play(chosen, true);
    this.player.show(view, sample?.count ?? (before ? this.player.count : 1));
    this.shown = { recipe, warnings, clips, looks };
    showCharacter(fileName(recipe.character), crowd, chosen, (clip) => play(clip, this.player.paused));
    showWarnings(warnings);
  }

  private export(format: Format): void {
    const { shown } = this;
    if (!shown) return;
    this.run(async (report, signal) => {
      const { bytes, warnings } = await runJob(
        this.code,
        { kind: "export", shown: shown.recipe, format },
        report,
        signal,
      );
      download(`${fileName(shown.recipe.character).replace(/\.[^.]*$/, "")}.${format}`, bytes);
      showWarnings([...new Set([...shown.warnings, ...warnings])]);
    });
  }
}

element("dismiss").addEventListener("click", () => showError(undefined));
try {
  const file = await fetchOwn("bunshin.wasm", "Fetching Bunshin", showProgress);
  const code = await WebAssembly.compile(await file.arrayBuffer());
  const page = new Page(await Bunshin.start(glue, code), code);
  const asked = Number(new URLSearchParams(location.search).get("clones"));
  page.openSample("ninja", asked >= 1 ? asked : innerWidth < 760 ? 100 : 300);
} catch (error) {
  showProgress(undefined);
  showError(`This page needs WebGL 2 and WebAssembly with SIMD. ${(error as Error).message}`);
}
