import type { Toolset } from "./toolset.ts";

type Graph = ReadonlyMap<string, Pick<Toolset, "id" | "requires">>;

/** The ids and all that they require, transitively. A requirement that is not registered is skipped. */
export function withRequirements(graph: Graph, ids: Iterable<string>): Set<string> {
  return closure(ids, (id) => requirementsOf(graph, id));
}

/** The ids and all that require them, transitively. */
export function withDependents(graph: Graph, ids: Iterable<string>): Set<string> {
  const edges = [...graph.values()].flatMap(({ id, requires }) => requires.map((required) => ({ id, required })));
  const dependents = Map.groupBy(edges, (edge) => edge.required);
  return closure(ids, (id) => dependents.get(id)?.map((edge) => edge.id) ?? []);
}

/** A cycle among the ids, as a path that ends where it starts. */
export function findCycle(graph: Graph, ids: ReadonlySet<string>): string[] | undefined {
  const cleared = new Set<string>();
  for (const start of ids) {
    // An explicit stack: a long chain of requirements must not overflow the call stack.
    const path = [start];
    const onPath = new Set(path);
    for (let id = path.at(-1); id !== undefined; id = path.at(-1)) {
      const next = requirementsOf(graph, id).find((required) => ids.has(required) && !cleared.has(required));
      if (next === undefined) {
        cleared.add(id);
        onPath.delete(id);
        path.pop();
      } else if (onPath.has(next)) {
        return [...path.slice(path.indexOf(next)), next];
      } else {
        onPath.add(next);
        path.push(next);
      }
    }
  }
  return undefined;
}

function requirementsOf(graph: Graph, id: string): string[] {
  return graph.get(id)?.requires.filter((required) => graph.has(required)) ?? [];
}

function closure(ids: Iterable<string>, neighbours: (id: string) => readonly string[]): Set<string> {
  const reached = new Set(ids);
  for (const id of reached) for (const next of neighbours(id)) reached.add(next);
  return reached;
}
