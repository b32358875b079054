// Both ends of the worker, which keeps the page from freezing while a game is read or checked.
import { Unsupported } from "../src/core/keys.js";
import { BadInput } from "../src/inputs/text.js";
import { outcomeOf } from "./outcome.js";
import { Problem } from "./problem.js";
import { recognise } from "./recognise.js";

const JOBS = { recognise, outcomeOf };

/** In the worker: answers each job with progress, and then with its result or its problem. */
export function serve() {
  addEventListener("message", async ({ data: { job, input } }) => {
    try {
      postMessage({ result: await JOBS[/** @type {keyof typeof JOBS} */ (job)](input, (fraction) => postMessage({ fraction })) });
    } catch (error) {
      if (error instanceof BadInput) return postMessage({ reason: error.reason, facts: error.facts });
      if (error instanceof Problem) return postMessage({ problem: error.message });
      if (!(error instanceof Unsupported)) console.error(error);
      postMessage({ problem: error instanceof Unsupported ? "unsupported" : "failed" });
    }
  });
}

/** In the page: a worker that does one job at a time. Once it is stopped, no job of its ever settles. */
export class Background {
  #url = URL.createObjectURL(new Blob([document.getElementById("program")?.textContent ?? ""], { type: "text/javascript" }));
  #worker = new Worker(this.#url);
  stopped = false;

  /**
   * @template {keyof typeof JOBS} Job
   * @param {Job} job @param {Parameters<(typeof JOBS)[Job]>[0]} input @param {(fraction: number) => void} [onProgress]
   * @returns {Promise<Awaited<ReturnType<(typeof JOBS)[Job]>>>}
   */
  run(job, input, onProgress) {
    return new Promise((resolve, reject) => {
      this.#worker.onerror = () => reject(new Problem("failed"));
      this.#worker.onmessage = ({ data }) => {
        if (this.stopped) return;
        if ("result" in data) resolve(data.result);
        else if ("reason" in data) reject(new BadInput(data.reason, data.facts));
        else if ("problem" in data) reject(new Problem(data.problem));
        else onProgress?.(data.fraction);
      };
      this.#worker.postMessage({ job, input });
    });
  }

  stop() {
    this.stopped = true;
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
  }
}
