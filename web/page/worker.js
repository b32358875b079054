// The worker: takes one job, and answers with progress and then an outcome or a problem.
import { Unsupported } from "../src/core/keys.js";
import { outcomeOf } from "./outcome.js";
import { Problem } from "./problem.js";

addEventListener("message", async ({ data: job }) => {
  try {
    postMessage({ outcome: await outcomeOf(job, (fraction) => postMessage({ fraction })) });
  } catch (error) {
    if (error instanceof Problem) return postMessage({ problem: error.message });
    if (!(error instanceof Unsupported)) console.error(error);
    postMessage({ problem: error instanceof Unsupported ? "unsupported" : "failed" });
  }
});
