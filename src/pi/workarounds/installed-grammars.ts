import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { getPackageDir } from "@earendil-works/pi-coding-agent";

interface Highlighter {
  listLanguages(): string[];
  getLanguage(id: string): { name?: string; aliases?: string[] } | undefined;
}

/** Pi exports no list of its grammars, so its own Highlight.js is asked. A binary build has none to ask. */
export function installedGrammars(): { id: string; name: string; aliases: string[] }[] | undefined {
  try {
    const highlighter: Highlighter = createRequire(join(realpathSync(getPackageDir()), "package.json"))("highlight.js");
    return highlighter.listLanguages().map((id) => {
      const { name = id, aliases = [] } = highlighter.getLanguage(id) ?? {};
      return { id, name, aliases };
    });
  } catch {
    return undefined;
  }
}
