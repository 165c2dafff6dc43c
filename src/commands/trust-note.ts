import { type ExtensionContext, getAgentDir, ProjectTrustStore } from "@earendil-works/pi-coding-agent";
import { readConfig } from "../config/settings.ts";
import { trustsOnReload } from "../pi/workarounds/project-trust.ts";

/** What stands between a project's settings and the next session, if anything. */
export function trustNote(ctx: ExtensionContext, subject = "pins"): string {
  const { defaultProjectTrust: policy } = readConfig(ctx).global;
  const byPolicy = policy === "always" || policy === "never" ? policy === "always" : undefined;
  const trusted = new ProjectTrustStore(getAgentDir()).get(ctx.cwd) ?? byPolicy;
  if (trusted === undefined) {
    return (
      `Pi will ask you to trust this project at its next start, and applies these ${subject} only if you do. ` +
      "Until then, print and JSON mode need --approve." +
      (trustsOnReload(ctx)
        ? "\nIf you /reload first, Pi trusts the project without asking. Its command tools still need your yes."
        : "")
    );
  }
  if (!trusted) return `This project is not trusted, so Pi ignores these ${subject}. Run /trust, then start Pi again.`;
  return ctx.isProjectTrusted()
    ? ""
    : `This session does not trust the project, so the ${subject} apply from Pi's next start.`;
}
