import { ProfilePicker } from "../../components/profiles/profile-picker.tsx";
import { ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { keyPath } from "../../src/util/text.ts";
import { chose, sampleSnapshot } from "../sample-snapshot.ts";
import { KEY, type Story } from "../story.ts";

const element = (
  <ProfilePicker describe={({ path, why }) => `${keyPath(path)} in settings.json ${why}`} onPick={() => {}} />
);

const triage = {
  description: "Read the code and the issues",
  toolsets: { "*": "off", lens: "on", github: "auto", jira: "on" },
  tools: { bash: "off", mcp__github__get_issue: "on" },
  models: ["ollama/*"],
} as const;
const settings = { projectSettings: { tbox: { profiles: { triage } } }, globalSettings: { tbox: { profile: "lean" } } };
const plain = sampleSnapshot(settings);
const modified = sampleSnapshot({
  ...settings,
  entries: [
    ownEntry(ENTRY.profile, { name: "triage", definition: triage, cause: "user" }),
    ...chose("on", "portal.web"),
  ],
});
const broken = sampleSnapshot({ globalSettings: { tbox: { profiles: { safe: { readonly: true } } } } });

export const stories: Story[] = [
  { name: "profiles", element, snapshot: plain },
  { name: "profiles, one modified", element, snapshot: modified, keys: [KEY.down, KEY.down] },
  { name: "profiles, one refused", element, snapshot: broken },
  { name: "profiles as text", element, snapshot: plain, text: true },
];
