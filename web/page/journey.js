/**
 * Every swap that moved one card, from its place before the shuffle.
 * @param {import("../src/core/shuffle.js").ShuffleSwap[]} swaps @param {number} start
 */
export function journey(swaps, start) {
  const moves = [];
  let place = start;
  for (const { i, j, byte } of swaps) {
    if (i === j || (place !== i && place !== j)) continue;
    place = place === i ? j : i;
    moves.push({ i, j, byte, place });
  }
  return moves;
}
