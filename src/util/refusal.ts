/** A request that we decline, having changed nothing. The message names the cause and the next step. */
export class Refusal extends Error {
  override readonly name = "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
