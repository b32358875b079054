// What the pages keep between visits, beside seats. Where storage is refused, they keep nothing and still work.

/** @typedef {"site-keys" | "user-keys" | "language" | "name" | "phrase" | "rules" | "pace" | "lessons" | "guest" | "hand"} Slot */

// Two operators may share an origin under different path prefixes.
export const folder = location.pathname.replace(/[^/]*$/, "");

/** @param {Slot} slot @returns {string[]} */
export function recall(slot) {
  try {
    return localStorage.getItem(`fairdeal ${folder} ${slot}`)?.split("\n").filter(Boolean) ?? [];
  } catch {
    return [];
  }
}

/** @param {Slot} slot @param {string[]} lines */
export function keep(slot, lines) {
  try {
    localStorage.setItem(`fairdeal ${folder} ${slot}`, [...new Set(lines)].join("\n"));
  } catch {
    // Private browsing, or a full disk.
  }
}
