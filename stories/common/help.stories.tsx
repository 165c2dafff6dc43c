import { Help } from "../../components/common/help.tsx";
import { JSON_FLAG } from "../../src/commands/command.ts";
import type { Story } from "../story.ts";

const element = (
  <Help
    title="/tbox"
    rows={[
      { usage: "/tbox chars [--json]", summary: "Rank toolsets by what they cost" },
      { usage: "/tbox list [--flat] [--active] [--inactive] [--json]", summary: "Browse and switch every tool" },
      { usage: "/tbox all on|off|auto", summary: "Switch every toolset" },
    ]}
    flags={[JSON_FLAG]}
    notes={["A plus marks a toolset and a bare word a group. Any unambiguous short name works, as in +github."]}
  />
);

export const stories: Story[] = [
  { name: "help", element },
  { name: "help as text", element, text: true },
];
