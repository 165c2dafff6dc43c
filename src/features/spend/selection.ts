// The pages that a report, or one level of the tab, is about.
import type { Page, Statement } from "../../archive/statement.ts";
import { localDay } from "../../util/text.ts";
import type { Query } from "./query.ts";

export type Dimension = "project" | "model" | "session" | "day";

/** A part is named by its path, such as `tool:read` and then `results`. */
export interface Filter extends Partial<Readonly<Record<Dimension, string>>> {
  readonly since?: number;
  readonly part?: readonly string[];
}

export interface Slice {
  readonly statement: Statement;
  readonly pages: readonly Page[];
}

const DIMENSIONS: Readonly<Record<Dimension, (statement: Statement, page: Page) => string>> = {
  project: ({ project }) => project,
  model: (_statement, { model }) => model,
  session: ({ path }) => path,
  day: (_statement, { day }) => day,
};

export function keyIn(dimension: Dimension, statement: Statement, page: Page): string {
  return DIMENSIONS[dimension](statement, page);
}

export function pageTest(filter: Filter): (statement: Statement, page: Page) => boolean {
  const firstDay = filter.since === undefined ? "" : localDay(filter.since);
  const given = (Object.keys(DIMENSIONS) as Dimension[]).filter((dimension) => filter[dimension] !== undefined);
  return (statement, page) =>
    page.day >= firstDay && given.every((dimension) => keyIn(dimension, statement, page) === filter[dimension]);
}

export function select(statements: readonly Statement[], filter: Filter): Slice[] {
  const keeps = pageTest(filter);
  return statements
    .map((statement) => ({ statement, pages: statement.pages.filter((page) => keeps(statement, page)) }))
    .filter(({ pages }) => pages.length > 0);
}

/** The whole of what a query has read. */
export function filterFor({ period: { since }, scope }: Query, statements: readonly Statement[]): Filter {
  return scope === "session" ? { since, session: statements[0]?.path } : { since };
}
