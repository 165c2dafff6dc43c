import type { Size } from "../gallery/play.ts";

export interface Picture extends Partial<Size> {
  /** Titles as the gallery shows them. Several are stacked. */
  readonly stories: readonly string[];
}

/** Each becomes docs/pictures/<name>.svg. */
export const PICTURES: Readonly<Record<string, Picture>> = {
  spend: { stories: ["spend/spend"], width: 104, height: 28 },
  "spend-session": { stories: ["spend/spend in one session"], width: 100, height: 28 },
  screen: { stories: ["toolsets/screen"], width: 120, height: 22 },
  context: { stories: ["context/context"], height: 32 },
  keys: { stories: ["toolsets/screen's keys"], width: 64 },
  chars: { stories: ["toolsets/chars with masking and slim"] },
  status: { stories: ["toolsets/status"], height: 40 },
  slot: {
    stories: [
      "pristine",
      "masked",
      "masked and on demand",
      "with results folded",
      "in a profile",
      "focused",
      "drifted",
      "in a subagent",
    ].map((state) => `toolsets/slot ${state}`),
    width: 50,
  },
  picker: { stories: ["groups/picker after checking a requirement"] },
  profiles: { stories: ["profiles/profiles"] },
  why: { stories: ["toolsets/why a toolset"] },
  suggest: { stories: ["suggest/suggest, ticked"] },
  toolbox: { stories: ["toolbox/toolbox with loans"] },
  "command-tools": { stories: ["command-tools/command tools"] },
  discipline: { stories: ["discipline/search discipline on"] },
  blackbox: { stories: ["blackbox/blackbox"], height: 20 },
  "blackbox-record": { stories: ["blackbox/blackbox failed test"], height: 17 },
};
