// Calls into bunshin/c.h, as Emscripten builds it. It runs in a page, in a worker and under Node.

import { defs, type Fields, type FieldType, type Info, infos, place } from "./structs.ts";

/** What web/CMakeLists.txt exports. */
interface Module {
  [call: `_bunshin_${string}`]: ((...values: number[]) => number) | undefined;
  HEAPU8: Uint8Array<ArrayBuffer>;
  FS: {
    mkdirTree(path: string): void;
    writeFile(path: string, bytes: Uint8Array): void;
    truncate(path: string, size: number): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
  };
  _malloc(bytes: number): number;
  _free(address: number): void;
  stackSave(): number;
  stackAlloc(bytes: number): number;
  stackRestore(top: number): void;
  stringToUTF8OnStack(text: string): number;
  UTF8ToString(address: number): string;
}

/** An argument that a call writes up to 32 bytes to. */
export class Out {
  words = new Uint32Array(8);
  get value(): number {
    return this.words[0];
  }
}

type DefName = keyof typeof defs;
interface Def {
  def: DefName;
  values: Record<string, Argument | string[] | undefined>;
}

/** A definition with these fields changed from their defaults. A pointer among them may be another definition. */
export function def<Name extends DefName>(
  name: Name,
  values: { [Field in keyof (typeof defs)[Name]]?: Fields<(typeof defs)[Name]>[Field] | Def },
): Def {
  return { def: name, values: values as Def["values"] };
}

/** A bunshin_clone. */
export type Clone = Uint32Array;
type Argument = number | string | number[] | Clone | Def | Out | null;
type ArrayOf<T> = new (buffer: ArrayBuffer, offset: number, count: number) => T;

export class Bunshin {
  readonly module: Module;

  private constructor(module: Module) {
    this.module = module;
  }

  /** `glue` is the address of bunshin.mjs, and `code` is bunshin.wasm, which any number of instances can share. */
  static async start(glue: string, code: WebAssembly.Module): Promise<Bunshin> {
    const { default: create } = (await import(glue)) as { default: (options: object) => Promise<Module> };
    return new Promise((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
        WebAssembly.instantiate(code, imports).then(done, reject);
      };
      create({ instantiateWasm }).then((module) => resolve(new Bunshin(module)), reject);
    });
  }

  /** Calls bunshin_NAME, and throws the library's message if it fails. */
  call(name: string, ...given: Argument[]): void {
    const top = this.module.stackSave();
    try {
      const values = given.map((argument) => this.pass(argument));
      if (this.exported(name)(...values) !== 0)
        throw new Error(this.module.UTF8ToString(this.exported("last_error")()));
      for (const [index, argument] of given.entries()) {
        if (argument instanceof Out) argument.words.set(this.view(Uint32Array, values[index], 8));
      }
    } finally {
      this.module.stackRestore(top);
    }
  }

  /** For a call whose last argument gets the result. */
  get(name: string, ...given: Argument[]): Out {
    const out = new Out();
    this.call(name, ...given, out);
    return out;
  }

  /** For a call that fills an info struct. */
  info<Call extends keyof typeof infos>(name: Call, ...given: Argument[]): Info<Call> {
    const { fields, size } = place(infos[name]);
    const top = this.module.stackSave();
    try {
      const address = this.module.stackAlloc(size);
      this.call(name, ...given, address, size);
      return Object.fromEntries(
        fields.map(([field, type, at]) => [field, this.read(type, address + at)]),
      ) as Info<Call>;
    } finally {
      this.module.stackRestore(top);
    }
  }

  /** Of the library's memory. It is good only until the next call, since that memory may grow. */
  view<T>(kind: ArrayOf<T>, address: number, count: number): T {
    return new kind(this.module.HEAPU8.buffer, address, count);
  }

  /** Give it back with `module._free`. */
  allocate(bytes: number): number {
    const address = this.module._malloc(Math.max(bytes, 1));
    if (address === 0) throw new Error("out of memory");
    return address;
  }

  /** A copy of a bunshin_buffer's bytes. The buffer is destroyed. */
  spend(buffer: number): Uint8Array<ArrayBuffer> {
    const [bytes, size] = [new Out(), new Out()];
    this.call("buffer_get", buffer, bytes, size);
    const copy = this.view(Uint8Array, bytes.value, size.value).slice();
    this.call("buffer_destroy", buffer);
    return copy;
  }

  /** The model in a .bunshin file. */
  readModel(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length);
    try {
      this.module.HEAPU8.set(bytes, address);
      return this.get("model_read", address, bytes.length, null).value;
    } finally {
      this.module._free(address);
    }
  }

  private exported(name: string): (...values: number[]) => number {
    const found = this.module[`_bunshin_${name}`];
    if (!found) throw new Error(`bunshin/c.h has no bunshin_${name}`);
    return found;
  }

  /** All but numbers go on the stack. That is also how WebAssembly passes a struct by value. */
  private pass(argument: Argument): number {
    if (argument === null) return 0;
    if (typeof argument === "number") return argument;
    if (typeof argument === "string") return this.module.stringToUTF8OnStack(argument);
    if (argument instanceof Out) return this.pass(argument.words);
    if (Array.isArray(argument)) return this.pass(new Uint32Array(Float32Array.from(argument).buffer));
    if (argument instanceof Uint32Array) {
      const address = this.module.stackAlloc(argument.byteLength);
      this.view(Uint32Array, address, argument.length).set(argument);
      return address;
    }
    const { fields, size } = place(defs[argument.def]);
    const address = this.module.stackAlloc(size);
    this.call(`init_${argument.def}_def`, address, size);
    for (const [name, type, at] of fields) {
      const value = argument.values[name];
      if (value !== undefined) this.write(type, address + at, value);
    }
    return address;
  }

  private write(type: FieldType, address: number, value: Argument | string[]): void {
    if (type === "strings") {
      const items = Uint32Array.from(value as string[], (text) => this.pass(text));
      this.view(Uint32Array, address, 2).set([this.pass(items), items.length]);
    } else if (typeof type === "number") {
      this.view(Float32Array, address, type).set(value as number[]);
    } else {
      const kind: ArrayOf<Record<number, number>> =
        type === "f64" ? Float64Array : type === "f32" ? Float32Array : Uint32Array;
      this.view(kind, address, 1)[0] = this.pass(value as Argument);
    }
  }

  private read(type: FieldType, address: number): unknown {
    if (typeof type === "number") return [...this.view(Float32Array, address, type)];
    if (type === "u64") return this.view(BigUint64Array, address, 1)[0];
    if (type === "f64") return this.view(Float64Array, address, 1)[0];
    if (type === "f32") return this.view(Float32Array, address, 1)[0];
    const word = this.view(Uint32Array, address, 1)[0];
    return type === "text" ? this.module.UTF8ToString(word) : word;
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
