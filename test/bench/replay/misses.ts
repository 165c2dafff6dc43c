// Carries the recorded misses of the cache over to a replay, whose requests may have other sizes.
import { tokensSent } from "./families.ts";

/**
 * The most that a step may read from the cache, after a request of `lastTokens`. The start of a conversation is the
 * same in every replay. Of what follows it, the cache keeps the share that it kept in the recording.
 */
export function mostRead(steps, at, lastTokens) {
  const { cacheRead } = steps[at].usage;
  if (at === 0) return cacheRead;
  const start = tokensSent(steps[0].usage);
  const recordedLast = tokensSent(steps[at - 1].usage);
  if (cacheRead >= recordedLast) return Infinity;
  if (cacheRead <= start) return cacheRead;
  return Math.round(start + ((lastTokens - start) * (cacheRead - start)) / (recordedLast - start));
}

/** The longest pause after which the recording still read most of the conversation from the cache. */
export function longestPauseSurvived(steps) {
  const pauses = steps.slice(1).map(({ second, usage }, before) => {
    const survived = usage.cacheRead > tokensSent(steps[before].usage) / 2;
    return survived ? second - steps[before].second : 0;
  });
  return Math.max(0, ...pauses);
}
