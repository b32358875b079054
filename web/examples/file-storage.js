// Durable storage for Node, with a file for each key.

import { mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** @param {string} folder */
export async function fileStorage(folder) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return {
    /** @param {string} key */
    get: (key) => readFile(join(folder, key), "utf8").catch((error) => (error.code === "ENOENT" ? null : Promise.reject(error))),

    /** @param {string} key @param {string} value */
    async set(key, value) {
      const draft = join(folder, `${key}.${process.pid}`);
      await writeFile(draft, value, { mode: 0o600, flush: true });
      await rename(draft, join(folder, key));
      if (process.platform === "win32") return;
      const directory = await open(folder);
      await directory.sync().finally(() => directory.close());
    },
  };
}
