// Where the user is in the tab. It outlives the view, which is unmounted while another tab shows.
import { createStore, type StoreApi } from "zustand/vanilla";
import type { History } from "../../archive/history.ts";
import { NO_PROGRESS, type Progress } from "../../archive/progress.ts";
import type { Statement } from "../../archive/statement.ts";
import { messageOf } from "../../util/refusal.ts";
import { type Level, type Listing, levelOf, narrowed } from "./level.ts";
import { type Query, withNextPeriod, withNextScope } from "./query.ts";
import type { Row } from "./rows.ts";
import { filterFor } from "./selection.ts";
import { type Source, titlesOf } from "./source.ts";

export interface Place {
  readonly level: Level;
  readonly listing: Listing | undefined;
  /** The row that opened it, and that row's index. */
  readonly from?: { readonly row: Row; readonly at: number };
  /** The row to start at. */
  readonly cursor: number;
}

export interface ExplorerState {
  readonly query: Query;
  /** From the whole period down to the level that shows. Empty until the sessions have been read. */
  readonly places: readonly Place[];
  readonly progress: Progress;
  /** Why there is nothing to show. */
  readonly problem: string | undefined;
  readonly titles: ReadonlyMap<Statement, string>;
}

export class Explorer {
  readonly store: StoreApi<ExplorerState>;
  readonly #source: Source;
  readonly #asked = new Set<Statement>();
  #history: History = { statements: [], older: 0, subfolders: [] };
  #work = new AbortController();

  constructor(source: Source, query: Query) {
    this.#source = source;
    this.store = createStore<ExplorerState>(() => ({ query, ...UNREAD, titles: new Map() }));
  }

  /** Reads the sessions, unless that has been done. */
  async start(): Promise<void> {
    const { query, places, problem } = this.store.getState();
    if (places.length === 0 && !problem) await this.#read(query);
  }

  stop(): void {
    this.#work.abort();
  }

  nextPeriod(): Promise<void> {
    return this.#read(withNextPeriod(this.store.getState().query, this.#source.now()));
  }

  nextScope(): Promise<void> {
    return this.#read(withNextScope(this.store.getState().query));
  }

  open(row: Row, at: number): Promise<void> {
    const { places } = this.store.getState();
    const filter = narrowed(places.at(-1)?.level.filter ?? {}, row.narrows ?? {});
    return this.#attempt(async (signal) => {
      const level = await levelOf(this.#history, filter, this.#source, signal);
      // Who opens a session wants to know what was dear in it.
      const listing = row.titled && level.listings.has("prompt") ? "prompt" : [...level.listings.keys()][0];
      return [...places, { level, listing, from: { row, at }, cursor: 0 }];
    });
  }

  back(): void {
    const { places } = this.store.getState();
    this.#change(places.slice(0, -1), { cursor: places.at(-1)?.from?.at ?? 0 });
  }

  /** To the next way of listing this level, or with -1 to the one before. */
  relist(step: 1 | -1): void {
    const { places } = this.store.getState();
    const place = places.at(-1);
    if (!place?.listing) return;
    const listings = [...place.level.listings.keys()];
    this.#change(places, {
      listing: listings.at((listings.indexOf(place.listing) + step) % listings.length),
      cursor: 0,
    });
  }

  /** For the rows on screen, as each title is a read of its file. */
  async name(rows: readonly Row[]): Promise<void> {
    const sessions = rows.flatMap(({ titled }) => (titled && !this.#asked.has(titled) ? titled : []));
    if (sessions.length === 0) return;
    for (const session of sessions) this.#asked.add(session);
    const found = await titlesOf(sessions, this.#source);
    this.store.setState(({ titles }) => ({ titles: new Map([...titles, ...found]) }));
  }

  #change(places: readonly Place[], change: Partial<Place>): void {
    const last = places.at(-1);
    this.stop();
    if (last) this.store.setState({ places: places.with(-1, { ...last, ...change }) });
  }

  #read(query: Query): Promise<void> {
    const before = this.store.getState().places[0]?.listing;
    this.store.setState({ query, ...UNREAD });
    return this.#attempt(async (signal) => {
      const onProgress = (progress: Progress): void => (signal.aborted ? undefined : this.store.setState({ progress }));
      const history = await this.#source.read(query, signal, onProgress);
      const level = await levelOf(history, filterFor(query, history.statements), this.#source, signal);
      signal.throwIfAborted();
      this.#history = history;
      return [
        { level, listing: before && level.listings.has(before) ? before : [...level.listings.keys()][0], cursor: 0 },
      ];
    });
  }

  /** Each piece of work cancels the one before. */
  async #attempt(work: (signal: AbortSignal) => Promise<readonly Place[]>): Promise<void> {
    this.stop();
    this.#work = new AbortController();
    const { signal } = this.#work;
    const change = await work(signal).then(
      (places) => ({ places }),
      (error) => ({ places: [], problem: messageOf(error) }),
    );
    if (!signal.aborted) this.store.setState(change);
  }
}

const UNREAD = { places: [], progress: NO_PROGRESS, problem: undefined };
