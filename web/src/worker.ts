import type { Progress, Question, Reply } from "./messages.js";
import load, { Service } from "./wasm/taquin_web.js";

/** A worker may wait for a blob, which lets the library read a table in the middle of a call. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const service = load().then(
  (): Service => Service.create(),
  (): undefined => undefined,
);
const bytesOf = (blob: Blob): Uint8Array => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
const say = (reply: Reply): void => postMessage(reply);

/** The beam's weights lie beside the module. A worker may wait for them, so they are fetched only once a search asks. */
function fetchWeights(name: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(`./weights/${name}`, import.meta.url), false);
  request.responseType = "arraybuffer";
  request.send();
  return request.status === 200 ? new Uint8Array(request.response as ArrayBuffer) : undefined;
}

/** What native.rs calls. */
function hostFor(tables: Map<string, Blob>): object {
  return {
    report: (progress: string): void => say({ progress: JSON.parse(progress) as Progress }),
    hasTable: (name: string): boolean => tables.has(name),
    writeTable: (name: string, bytes: Uint8Array<ArrayBuffer>): void => say({ name, table: new Blob([bytes]) }),
    readTable(name: string): Uint8Array | undefined {
      const table = tables.get(name);
      try {
        return name.endsWith(".weights") ? fetchWeights(name) : table && bytesOf(table);
      } catch {
        // The browser may drop what it stores at any time, and the network may be down.
        return undefined;
      }
    },
  };
}

onmessage = async ({ data: { name, request, file, tables } }: MessageEvent<Question>): Promise<void> => {
  const loaded = await service;
  if (!loaded) return say({ error: "the solver could not be loaded", isFatal: true });
  try {
    Object.assign(globalThis, { host: hostFor(tables) });
    say({ answer: loaded.call(name, request, file && bytesOf(file)) });
  } catch (error) {
    // The library's own errors are plain ones. After any other, the module cannot be trusted.
    say({ error: (error as Error).message, isFatal: (error as Error).name !== "Error" });
  }
};
