import type { SystemMessage } from "@earendil-works/pi-ai";

/** Where a request has its system messages and its tool results. */
export interface Places {
  readonly system: readonly number[];
  readonly results: readonly number[];
  /** The results of tools that `toolbox` ran. */
  readonly proxied: readonly number[];
}

type Placed = readonly { readonly role: string; readonly timestamp: number; readonly via?: unknown }[];

/**
 * Pi copies the conversation for every request, and one pass over a long one costs more than most steps do. So while
 * a request only extends the last, as its system messages and its end show, only the new part is looked at.
 */
export function createPlaceFinder(): (messages: Placed) => Places {
  let last: { places: Places; length: number; end: string } | undefined;
  const markOf = (message: Placed[number] | undefined): string => `${message?.role} ${message?.timestamp}`;
  return (messages) => {
    const holds =
      last &&
      markOf(messages[last.length - 1]) === last.end &&
      last.places.system.every((at) => messages[at]?.role === "system");
    const places = holds ? placesIn(messages, last?.places, last?.length) : placesIn(messages);
    last = { places, length: messages.length, end: markOf(messages.at(-1)) };
    return places;
  };
}

export function placesIn(messages: Placed, known: Places = { system: [], results: [], proxied: [] }, from = 0): Places {
  const system = known.system.slice();
  const results = known.results.slice();
  const proxied = known.proxied.slice();
  for (let index = from; index < messages.length; index++) {
    const role = messages[index]?.role;
    if (messages[index]?.via !== undefined) proxied.push(index);
    if (role === "toolResult") results.push(index);
    else if (role === "system") system.push(index);
  }
  return { system, results, proxied };
}

export function systemMessagesIn(
  messages: readonly { readonly role: string }[],
  places: Places,
): Map<number, SystemMessage> {
  return new Map(places.system.map((index) => [index, messages[index] as SystemMessage]));
}
