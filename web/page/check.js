// One check: fetches the site's copy, and has the worker judge.
import { showsFault } from "./faults.js";
import { hasRecord } from "./given.js";
import { Problem } from "./problem.js";
import { SAMPLE_KEY } from "./samples.js";
import { fetchRecord, pageAddress, served } from "./site.js";

/** @import { Background } from "./background.js" */
/** @import { Given, Thing } from "./given.js" */

/** The games that the site has said will never go on. @type {Set<string>} */
const frozen = new Set();

/**
 * The site's copy of the open game joins the things given. Earlier copies stay, since two may be a fork.
 * @param {Given} given @param {Background} worker @returns {Promise<Given>}
 */
export async function withSitesCopy(given, worker) {
  const game = /** @type {string} */ (given.game);
  const answer = await fetchRecord(game, !hasRecord(given));
  const [copy] = /** @type {Thing[]} */ (await worker.run("recognise", { data: answer.data, name: "", from: "site" }));
  const isRecord = copy.kind === "record" && (copy.game !== null || copy.fault === "unsupported_format");
  if (!isRecord || (copy.game !== game && hasRecord(given))) throw new Problem("siteTrouble");
  if (answer.frozen) frozen.add(game);
  return { ...given, things: [copy, ...given.things.filter((old) => old.from !== "site" || old.game === game)] };
}

/**
 * @param {Given} given @param {import("./trust.js").Trust} trust @param {Background} worker @param {(fraction: number) => void} onProgress
 * @returns {Promise<import("./types.js").AnyResult>}
 */
export async function check({ game, things, witnesses, sawFault }, trust, worker, onProgress) {
  const outcome = await worker.run("outcomeOf", { game, things, witnesses: things[0].from === "sample" ? [] : witnesses, keys: [...trust.sources.keys()] }, onProgress);
  const { report, file } = outcome;
  if (sawFault && file !== null && !showsFault(report)) throw new Problem("needsFile");
  return { ...outcome, trust, sample: report.operator === SAMPLE_KEY, frozen: frozen.has(report.game ?? ""), page: served ? pageAddress : null };
}
