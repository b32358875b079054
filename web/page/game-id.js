/**
 * The game id in what a player typed or pasted, or null. Of a link, only the id is used.
 * @param {string} typed
 */
export function gameId(typed) {
  const plain = typed
    .normalize("NFKC")
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/\p{Cf}/gu, "")
    .toLowerCase();
  const linked = /(?:[#&?]game=|\/v1\/games\/)([0-9a-f]{64})(?![0-9a-z])/.exec(plain);
  const bare = plain.replace(/[\s-]/g, "");
  return linked?.[1] ?? (/^[0-9a-f]{64}$/.test(bare) ? bare : null);
}
