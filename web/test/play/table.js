// Plays at the table through its screens, as a player does.
import assert from "node:assert/strict";

/** Others' moves are shown at once, and no tips: both are settings that a player has. */
export const impatient = (page) =>
  page.addInitScript(() => {
    localStorage.setItem("fairdeal / pace", "instant");
    localStorage.setItem("fairdeal / lessons", "all");
  });

export const stageOf = (page) => page.getAttribute("#table", "data-stage");
export const handOf = (page) => page.locator("#hand [data-id]").evaluateAll((cards) => cards.map((card) => card.dataset.id.slice(0, 2)));

/** Fills in the form that asks for a name, and sends it. `rules` has the text to choose for each house rule. */
export async function giveName(page, name, { phrase = "", rules = {} } = {}) {
  await page.fill("#name", name);
  await page.fill("#phrase", phrase);
  if (Object.keys(rules).length > 0) await page.click("#house-rules summary");
  for (const [rule, label] of Object.entries(rules)) await page.selectOption(`#${rule}`, { label });
  await page.click("#go");
}

/**
 * Plays by the table's own hints, pressing its buttons from inside the page, which is many times quicker than from outside.
 * It stops at the verdict, or when `until` matches, or at the start of a turn once `turns` have been played.
 */
export async function playOn(page, { until = "#verdict", turns = Infinity } = {}) {
  const failure = await page.evaluate(
    async ({ until, turns }) => {
      const find = (selector) => document.querySelector(selector);
      const changed = () =>
        new Promise((resolve) => {
          const observer = new MutationObserver(() => resolve(observer.disconnect()));
          observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
        });
      const stage = () => find("#table")?.dataset.stage;
      const isHinted = () => /^(Hint|تلميح):/.test(find("#guide")?.textContent);
      let movedAt = performance.now();
      for (let asked = false; !find(until) && !find("#verdict"); ) {
        if (performance.now() - movedAt > 30_000) return `stuck at: ${document.body.innerText}`;
        const isDue = !find("dialog[open]") && ["draw", "deal", "lay"].includes(stage());
        const alarm = find("#guide.alarm")?.textContent;
        if (isDue && turns <= 0) return null;
        if (alarm && !/connection|reached|ended before|اتصال|الوصول/.test(alarm)) return alarm;
        const next = changed();
        if (isDue && isHinted()) movedAt = performance.now();
        if (find("#go-on")) find("#go-on").click();
        else if (isDue && isHinted()) {
          if (stage() !== "draw") turns--;
          find(stage() === "draw" ? "#stock" : "#discard").click();
        } else if (isDue && (!asked || alarm)) find("#hint").click();
        asked = isDue && !isHinted();
        await Promise.race([next, new Promise((resolve) => setTimeout(resolve, 1000)).then(() => (asked = false))]);
      }
      return null;
    },
    { until, turns: Math.min(turns, 1e9) },
  );
  assert.equal(failure, null);
}
