// The table's storage: one IndexedDB database for each folder of an origin.
import { TableError } from "./trouble.js";

const ENTRIES = "entries";

/** @typedef {ReturnType<typeof openStorage>} TableStorage */

/** @param {string} name @returns {Promise<IDBDatabase>} */
function connect(name) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(ENTRIES);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

/** The package's `Storage`, and what a list of games needs. It connects when it is first used. @param {string} folder */
export function openStorage(folder) {
  /** @type {Promise<IDBDatabase> | null} */
  let connection = null;

  /**
   * Runs one transaction, and gives the request's result once that is on the disk.
   * @param {IDBTransactionMode} mode
   * @param {(entries: IDBObjectStore) => IDBRequest} ask
   * @returns {Promise<any>}
   */
  async function attempt(mode, ask) {
    const used = (connection ??= connect(`fairdeal ${folder}`));
    try {
      const transaction = (await used).transaction(ENTRIES, mode, { durability: "strict" });
      const request = ask(transaction.objectStore(ENTRIES));
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      if (connection === used) connection = null;
      used.then((database) => database.close(), () => {});
      throw new TableError("storage", /** @type {Error | null} */ (error)?.name === "QuotaExceededError" ? "full" : "refused");
    }
  }

  /** @type {typeof attempt} Safari drops connections in the background, so what fails is tried again on a new one. */
  const transact = (mode, ask) => attempt(mode, ask).catch(() => attempt(mode, ask));

  return {
    /** @type {(key: string) => Promise<string | undefined>} */
    get: (key) => transact("readonly", (entries) => entries.get(key)),

    /** @type {(key: string, text: string) => Promise<unknown>} */
    set: (key, text) => transact("readwrite", (entries) => entries.put(text, key)),

    /** @type {(key: string, text: string) => Promise<string>} */
    async add(key, text) {
      const held = await transact("readwrite", (entries) => {
        const request = entries.get(key);
        request.onsuccess = () => request.result ?? entries.add(text, key);
        return request;
      });
      return held ?? text;
    },

    /** @type {() => Promise<string[]>} */
    keys: () => transact("readonly", (entries) => entries.getAllKeys()),

    /** @type {(prefix: string) => Promise<void>} */
    removeAll: (prefix) => transact("readwrite", (entries) => entries.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`))),
  };
}
