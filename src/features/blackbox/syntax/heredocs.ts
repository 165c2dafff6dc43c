import { languageOfPath, languageOfProgram } from "./hints.ts";
import { simpleCommands } from "./shell-words.ts";

export interface ScriptPart {
  readonly text: string;
  /** The lines between a heredoc's markers, as opposed to shell code. */
  readonly isBody: boolean;
  readonly language: string | undefined;
}

const OPENER = /(?<!<)<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([A-Za-z_]\w*))/;

/** A script's lines in runs, so that each heredoc can get the colours of the interpreter that it feeds. */
export function splitHeredocs(script: string): ScriptPart[] {
  const lines = script.split("\n");
  const parts: ScriptPart[] = [];
  let start = 0;
  const cut = (end: number, isBody: boolean, language: string | undefined): void => {
    if (end > start) parts.push({ text: lines.slice(start, end).join("\n"), isBody, language });
    start = end;
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const opener = OPENER.exec(line);
    if (!opener) continue;
    const marker = opener[1] ?? opener[2] ?? opener[3];
    cut(++at, false, "bash");
    while (at < lines.length && lines[at]?.trim() !== marker) at++;
    cut(at, true, languageFedBy(line, opener.index));
  }
  cut(lines.length, false, "bash");
  return parts;
}

/** `python - <<EOF`, `cat <<EOF | node`, or `cat > query.sql <<EOF`. */
function languageFedBy(line: string, opener: number): string | undefined {
  const own = simpleCommands(line.slice(0, opener).slice(-500)).at(-1) ?? [];
  const rest = line.slice(opener, opener + 500).split(/&&|;/)[0] ?? "";
  const programs = [own, ...simpleCommands(rest)].map(([program = ""]) => languageOfProgram(program));
  const target = /(?:>|\btee )\s*["']?([^\s"'<>|&]+)/.exec(`${own.join(" ")} ${rest}`)?.[1];
  return programs.find(Boolean) ?? languageOfPath(target ?? "");
}
