/** The ways in which Pi is set up for a replay. With a `cap`, Pi compacts at so many tokens. */
export const SETUPS = {
  bare: { label: "bare Pi" },
  fold: { label: "folding", folds: true },
  cap: { label: "bare Pi, compacting at 150,000", cap: 150_000 },
  "fold-cap": { label: "folding, compacting at 150,000", folds: true, cap: 150_000 },
};
