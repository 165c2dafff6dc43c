/**
 * What an editor says of each key, by its path, in which `*` is any name or item.
 * The `description` of a typebox schema will not do: it completes "must be …" in a warning.
 */
export const MEANINGS: Readonly<Record<string, string>> = {
  toolsetDefaults: 'Pins: the state in which each toolset starts, under the key "toolset-state:<id>".',
  "toolsetDefaults.*.enabled": "Whether the toolset starts on.",
  "toolsetDefaults.*.keepBuiltIns": "While it is off, its tools that bear a built-in's name stay on.",

  piToolMasking: "Settings shared with pi-tool-masking.",
  "piToolMasking.childPolicy": '"settings" applies your pins in subagents too. "defer", the default, does not.',

  tbox: "Settings of pi-tbox-ink.",
  "tbox.onDemand": "The keys of this file's enabled pins that start on demand.",
  "tbox.toolRules": "Rules for single tools. A later one wins, and a project's follow the global ones.",
  "tbox.toolRules.*.pattern": "A tool's name, or a pattern with *. After skill: it means skills.",
  "tbox.toolRules.*.enabled": "Whether the tools that match are on.",
  "tbox.toolRules.*.mode": 'For an enabled rule: "auto" is on demand, and "always" is declared.',
  "tbox.toolRules.*.builtIn": "Lets the rule reach Pi's own tools.",

  "tbox.profile": 'The profile that new sessions start in, or "off".',
  "tbox.profileShortcut": 'A key that cycles through the profiles, such as "alt+p". Global settings only.',
  "tbox.profiles": "Named set-ups. A project's profile replaces yours of the same name.",
  "tbox.profiles.*.description": "What the picker says of this profile.",
  "tbox.profiles.*.toolsets": 'States by a toolset\'s short name or id. "auto" is on demand, and "*" is the rest.',
  "tbox.profiles.*.tools": "States by a tool's name or pattern. A name beats a pattern.",
  "tbox.profiles.*.skills":
    'States by a skill\'s name or pattern, and "*" is the rest. Left out, skills stay as they are.',
  "tbox.profiles.*.readOnly": "Blocks every tool that is not known to be read-only.",
  "tbox.profiles.*.slim": "Overrules tbox.slim while this profile applies.",
  "tbox.profiles.*.fold": "Overrules tbox.fold while this profile applies.",
  "tbox.profiles.*.models": 'Patterns of "provider/id". The profile applies while such a model is selected.',

  "tbox.toolbox": "How the model may use tools that are on demand.",
  "tbox.toolbox.ttl": "How many prompts a borrowed tool may go unused.",
  "tbox.toolbox.confirm": "Asks you before a tool that is not read-only is called or lent.",
  "tbox.toolbox.readOnly": "Names or patterns of tools that count as read-only.",

  "tbox.slim": "Sends tool schemas without their unused parts. Global settings only.",
  "tbox.fold": "Sends old tool results as notes that the model can recall. Global settings only.",
  "tbox.folding": "What folding leaves whole.",
  "tbox.folding.recentChars": "How many characters at the end of the conversation are never folded.",
  "tbox.folding.keep": "Paths or globs of files whose reads are never folded.",
  "tbox.folding.exempt": "Names or patterns of tools whose results are never folded.",

  "tbox.caps": 'What /tbox cap has written, by "provider/id". Change it with that command. Global settings only.',
  "tbox.caps.*.v": "The version of this record.",
  "tbox.caps.*.tokens": "The cap that you asked for.",
  "tbox.caps.*.wrote": "The reserveTokens that was written for it.",
  "tbox.caps.*.replaced": "Your own reserveTokens, which /tbox cap off puts back.",

  "tbox.toolDiscipline": "Steers the model to the search tools and away from searching with bash.",
};
