import { ContextText } from "../../components/context/context-text.tsx";
import { SAMPLE_BASIS, sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";
import { sampleScreen } from "../toolsets/sample-screen.tsx";
import { SAMPLE_REPORT } from "./sample-context.ts";

const snapshot = sampleSnapshot({ basis: SAMPLE_BASIS, conversationTokens: 35_000 });

export const stories: Story[] = [
  { name: "context", element: sampleScreen({ tab: "Context" }), snapshot },
  { name: "context as text", element: <ContextText report={SAMPLE_REPORT} />, text: true },
];
