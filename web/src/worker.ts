import type { Reply } from "./types.js";
import load, { Service } from "./wasm/taquin_web.js";

const service = load().then((): Service => Service.create());

onmessage = async ({ data: [name, request] }: MessageEvent<[string, string]>): Promise<void> => {
  let reply: Reply;
  try {
    reply = { answer: (await service).call(name, request) };
  } catch (error) {
    // The library's own errors are plain ones. After any other, the module cannot be trusted.
    reply = { error: (error as Error).message, isFatal: (error as Error).name !== "Error" };
  }
  postMessage(reply);
};
