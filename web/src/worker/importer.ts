// Sorts what was dropped into a character, its motions and its side files, and has Bunshin's importer read them.

import { type Bunshin, def, Out } from "../engine/bunshin.ts";
import { type Format, fileName, type Outcome, type Progress, type Recipe, type Source } from "./protocol.ts";

/** WebAssembly has 2 GiB for everything. */
const limits = { fileBytes: 256 << 20, expandedBytes: 768 << 20 };
const mostBytesInAll = 1 << 30;
const modelFile = /\.(glb|gltf|vrma?|fbx|x|ma|anim|xsi|bvh|bunshin)$/i;
const sideFile = /\.(png|jpe?g|webp|bmp|tga|dds|bin)$/i;

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** If nothing is named like a model, the library is shown whatever else there is: it goes by content. */
function modelsAmong(sources: Source[]): string[] {
  const named = sources.filter(({ path }) => modelFile.test(path));
  const found = named.length > 0 ? named : sources.filter(({ path }) => !sideFile.test(path)).slice(0, 1);
  return found.sort((a, b) => b.content.size - a.content.size).map(({ path }) => path);
}

interface Loaded {
  recipe: Recipe;
  model: number;
  warnings: string[];
}

/** For one job. It frees little, since its whole instance of Bunshin is thrown away afterwards. */
export class Importer {
  private readonly bunshin: Bunshin;
  private readonly report: (progress: Progress) => void;
  private readonly library: number;
  private copiedBytes = 0;

  constructor(bunshin: Bunshin, report: (progress: Progress) => void) {
    this.bunshin = bunshin;
    this.report = report;
    this.library = bunshin.get("library_create").value;
  }

  async open(shown: Recipe | undefined, files: Source[], motions: Source[]): Promise<Outcome> {
    const added = [...files, ...motions];
    await this.copyIn(added);
    const motionPaths = modelsAmong(motions);
    const notes: string[] = [];
    let loaded: Loaded | undefined;
    for (const path of modelsAmong(files)) {
      const alone = this.load(
        { sources: added, character: path, retargeted: [], bound: [] },
        `Opening ${fileName(path)}`,
      );
      const hasMeshes = this.bunshin.info("model_get", alone.model).meshCount > 0;
      if (hasMeshes && !loaded) {
        loaded = alone;
        continue;
      }
      if (hasMeshes) notes.push(`${fileName(path)}: left out, since one character is shown at a time`);
      else motionPaths.push(path);
      this.bunshin.call("model_destroy", alone.model);
    }

    if (!loaded) {
      if (!shown) throw new Error("Open a character first: none of these files has a mesh.");
      await this.copyIn(shown.sources);
      loaded = this.load({ ...shown, sources: [...shown.sources, ...added] }, `Opening ${fileName(shown.character)}`);
    }
    if (motionPaths.length > 0) loaded = this.addMotions(loaded.recipe, motionPaths);
    const bytes = this.bunshin.spend(this.bunshin.get("model_write", loaded.model).value);
    return { recipe: loaded.recipe, bytes, warnings: [...notes, ...loaded.warnings] };
  }

  async export(recipe: Recipe, format: Format): Promise<Outcome> {
    await this.copyIn(recipe.sources);
    this.report({ doing: `Writing the .${format} file` });
    const [path, warnings] = [`/tmp/result.${format}`, new Out()];
    this.bunshin.call("convert", recipe.character, path, this.options(recipe), warnings);
    return { recipe, bytes: this.bunshin.module.FS.readFile(path), warnings: this.lines(warnings) };
  }

  /** What cannot be retargeted, such as a creature's own clips, is bound by joint name. */
  private addMotions(recipe: Recipe, paths: string[]): Loaded {
    const doing = `Retargeting ${paths.map(fileName).join(", ")}`;
    try {
      return this.load({ ...recipe, retargeted: [...recipe.retargeted, ...paths] }, doing);
    } catch (refusal) {
      try {
        const bound = this.load({ ...recipe, bound: [...recipe.bound, ...paths] }, doing);
        return {
          ...bound,
          warnings: [`Bound by joint name, not retargeted. ${(refusal as Error).message}`, ...bound.warnings],
        };
      } catch {
        throw refusal;
      }
    }
  }

  private load(recipe: Recipe, doing: string): Loaded {
    this.report({ doing });
    const [model, warnings] = [new Out(), new Out()];
    this.bunshin.call("library_load", this.library, recipe.character, this.options(recipe), model, warnings);
    return { recipe, model: model.value, warnings: this.lines(warnings) };
  }

  private options(recipe: Recipe) {
    return def("load", {
      limits: def("limits", limits),
      retargetFiles: recipe.retargeted,
      clipFiles: recipe.bound,
      searchFolders: [...new Set(recipe.sources.map(({ path }) => folderOf(path)))],
      springs: 1,
    });
  }

  private lines(buffer: Out): string[] {
    return new TextDecoder().decode(this.bunshin.spend(buffer.value)).split("\n").slice(0, -1);
  }

  /** Into Emscripten's file system, which is in memory. */
  private async copyIn(sources: Source[]): Promise<void> {
    const { FS } = this.bunshin.module;
    // The library refuses an oversized file by its size alone, so that one is never read.
    const sizeToRead = ({ content }: Source) => (content.size <= limits.fileBytes ? content.size : 0);
    const total = sources.reduce((sum, source) => sum + sizeToRead(source), 0);
    this.copiedBytes += total;
    if (this.copiedBytes > mostBytesInAll) throw new Error("These files have more than 1 GiB in all. Choose fewer.");
    let done = 0;
    for (const source of sources) {
      this.report({ doing: `Reading ${fileName(source.path)}`, share: total > 0 ? done / total : 0 });
      const size = sizeToRead(source);
      FS.mkdirTree(folderOf(source.path));
      FS.writeFile(source.path, new Uint8Array(await source.content.slice(0, size).arrayBuffer()));
      if (size < source.content.size) FS.truncate(source.path, source.content.size);
      done += size;
    }
  }
}
