import { ContextText } from "../../components/context/context-text.tsx";
import { SAMPLE_BASIS, sampleSnapshot } from "../sample-snapshot.ts";
import { ctrl, KEY, type Story } from "../story.ts";
import { sampleScreen } from "../toolsets/sample-screen.tsx";
import { SAMPLE_REPORT } from "./sample-context.ts";

const snapshot = sampleSnapshot({ basis: SAMPLE_BASIS, conversationTokens: 35_000 });
const element = sampleScreen({ tab: "Context" });
const TO_A_RESULT = [KEY.down, KEY.right, KEY.down, KEY.down];
const TO_THE_SKILLS = [...Array(3).fill(KEY.down), KEY.right, ...Array(4).fill(KEY.down)];

export const stories: Story[] = [
  { name: "context", element, snapshot, keys: TO_A_RESULT },
  { name: "context as it opens, under a cap", element, snapshot: { ...snapshot, cap: () => 150_000 } },
  { name: "context folding a result", element, snapshot, keys: [...TO_A_RESULT, ctrl("f")] },
  { name: "context with the prompt open", element, snapshot, keys: [KEY.left, ...TO_THE_SKILLS, KEY.right] },
  { name: "context as text", element: <ContextText report={SAMPLE_REPORT} />, text: true },
];
