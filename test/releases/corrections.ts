/** Where a release answered wrongly: by its recorded lines, the right answer from the recorded one. */
const CORRECTIONS = {
  f30cce9: [
    {
      // It left codemode on with every command tool off.
      at: /^(writing.jsonl:25|reading\/(changed.jsonl:[3579]|focused.jsonl:[347]|pinned.jsonl:14))$/,
      correct: ({ sent, json, ...line }) => ({
        ...line,
        sent: sent?.map((tools) => tools.filter((name) => name !== "codemode")),
        json: json && { ...json, codemode: null },
      }),
    },
  ],
};

export function corrected(release, place, line) {
  const corrections = (CORRECTIONS[release] ?? []).filter(({ at }) => at.test(place));
  return corrections.reduce((answer, { correct }) => correct(answer), line);
}
