/** Past this, the oldest tables make room. */
const MOST_BYTES = 600_000_000;

interface Stored {
  name: string;
  table: Blob;
  time: number;
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject): void => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("taquin", 1);
  request.onupgradeneeded = (): unknown => request.result.createObjectStore("tables", { keyPath: "name" });
  const database = await settled(request);
  database.onversionchange = (): void => database.close();
  return database;
}

/** Keeps tables in IndexedDB, for every worker and every visit. Where that fails, they last as long as this object. */
export class Shelf {
  readonly #built = new Map<string, Blob>();
  #database: Promise<IDBDatabase> | undefined;

  constructor(private readonly isLasting: boolean) {}

  /** A blob is only a handle, so listing them reads no table. */
  async list(): Promise<Map<string, Blob>> {
    const stored = await this.#inStore("readonly", (store): Promise<Stored[]> => settled(store.getAll()));
    return new Map([...(stored ?? []).map(({ name, table }): [string, Blob] => [name, table]), ...this.#built]);
  }

  keep(name: string, table: Blob): void {
    this.#built.set(name, table);
    void this.#inStore("readwrite", async (store): Promise<void> => {
      store.put({ name, table, time: Date.now() } satisfies Stored);
      let bytes = 0;
      for (const stored of (await settled<Stored[]>(store.getAll())).sort((a, b): number => b.time - a.time)) {
        bytes += stored.table.size;
        if (bytes > MOST_BYTES) store.delete(stored.name);
      }
    });
  }

  async #inStore<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => Promise<T>): Promise<T | undefined> {
    if (!this.isLasting) return undefined;
    try {
      const database = await (this.#database ??= openDatabase());
      return await use(database.transaction("tables", mode).objectStore("tables"));
    } catch {
      // Storage may be full or forbidden, and all that is lost is time.
      return undefined;
    }
  }
}
