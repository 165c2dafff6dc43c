import type { ReactElement } from "react";
import { GroupDetail } from "../../components/groups/group-detail.tsx";
import { GroupList } from "../../components/groups/group-list.tsx";
import { summarizeGroup } from "../../src/store/groups.ts";
import { chose, sampleSnapshot } from "../sample-snapshot.ts";
import type { Story } from "../story.ts";

const snapshot = sampleSnapshot({ entries: [...chose("off", "portal.learn"), ...chose("auto", "tbox.mcp@github")] });
const research = summarizeGroup(snapshot, "research", ["portal.web", "portal.learn", "tbox.mcp@jira"]);
const empty = summarizeGroup(snapshot, "scratch", []);
const groups = [research, summarizeGroup(snapshot, "review", ["tbox.mcp@github"]), empty];

const views: Record<string, ReactElement> = {
  "group list": <GroupList groups={groups} problems={[]} />,
  "group list with no groups": <GroupList groups={[]} problems={[]} />,
  group: <GroupDetail group={research} />,
  "empty group": <GroupDetail group={empty} />,
};

export const stories: Story[] = Object.entries(views).map(([name, element]) => ({ name, element, text: true }));
