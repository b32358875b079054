// What every kind of record asks of an event's members: protocol.md section 4.
import { excerpt } from "../messages/escaping.js";
import { Fault } from "./faults.js";
import { anything, count, either, hash, oneOf } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

/** The members that every event has. */
export const COMMON = { n: count, prev: either(hash, oneOf(null)), at: count, type: anything };

/**
 * Throws `malformed_event` unless the event has its type's members, and no others.
 * @param {Record<string, any>} event
 * @param {Record<string, Record<string, Shape>>} types One kind of record's closed set of events.
 * @param {string[]} [optional] The members that this event may lack.
 * @returns {string | undefined} The first member of the wrong shape, which each kind words in its own way.
 */
export function misshapenMember(event, types, optional = []) {
  const { type } = event;
  if (typeof type !== "string" || !Object.hasOwn(types, type)) throw new Fault("malformed_event", "unknown_type");
  const members = types[type];
  const names = Object.keys(members);
  const [extra] = Object.keys(event).filter((name) => !Object.hasOwn(members, name)).sort();
  if (extra !== undefined) throw new Fault("malformed_event", "extra_member", { type, member: excerpt(extra) });
  const [missing] = names.filter((name) => !Object.hasOwn(event, name) && !optional.includes(name)).sort();
  if (missing) throw new Fault("malformed_event", "missing_member", { type, member: missing });
  return names.find((name) => Object.hasOwn(event, name) && !members[name].fits(event[name]));
}
