import { getLanguageFromPath } from "@earendil-works/pi-coding-agent";
import { baseName } from "./shell-words.ts";

const NAMED_AS_GRAMMAR = "applescript awk dart elm erb haml http nim nix properties qml tcl thrift twig vala";

/** By grammar, the extensions that Pi's own table lacks or gives a grammar that Highlight.js does not have. */
const EXTENSIONS = byWord({
  ...Object.fromEntries(NAMED_AS_GRAMMAR.split(" ").map((name) => [name, name])),
  ada: "ada adb ads",
  arduino: "ino",
  asciidoc: "adoc asciidoc",
  autohotkey: "ahk",
  bash: "ksh bats",
  capnproto: "capnp",
  clojure: "cljs cljc edn",
  coffeescript: "coffee",
  cpp: "hh hxx cu",
  crystal: "cr",
  csharp: "csx",
  delphi: "pas dpr",
  diff: "diff patch",
  django: "jinja jinja2 j2",
  dos: "bat cmd",
  erlang: "hrl",
  fortran: "f90 f95 f03",
  fsharp: "fs fsi fsx",
  gherkin: "feature",
  glsl: "glsl vert frag",
  groovy: "groovy gradle",
  handlebars: "hbs handlebars",
  haxe: "hx",
  ini: "ini toml cfg",
  json: "jsonc jsonl json5 ndjson ipynb webmanifest",
  julia: "jl",
  kotlin: "kts",
  latex: "tex sty",
  lisp: "lisp el",
  llvm: "ll",
  makefile: "mk mak",
  markdown: "md markdown mdx mkd mkdn mdown mkdown",
  objectivec: "mm",
  ocaml: "mli",
  perl: "pl pm",
  php: "phtml",
  powershell: "psm1 psd1",
  puppet: "pp",
  python: "pyi pyw",
  ruby: "rake gemspec",
  scala: "sbt sc",
  scheme: "scm rkt",
  stylus: "styl",
  typescript: "mts cts",
  vbnet: "vb",
  vbscript: "vbs",
  verilog: "sv svh",
  vhdl: "vhd vhdl",
  x86asm: "asm nasm",
  xml: "svg xsd xsl xhtml plist csproj vue svelte",
});

const FILE_NAMES = byWord({
  bash: ".bashrc .bash_profile .profile .zshrc .zprofile .envrc pkgbuild",
  cmake: "cmakelists.txt",
  groovy: "jenkinsfile",
  ini: ".editorconfig .gitconfig .npmrc cargo.lock pipfile",
  nginx: "nginx.conf",
  ruby: "gemfile rakefile podfile vagrantfile brewfile",
  vim: ".vimrc",
});

/** These keep their meaning before any suffix, as in `Dockerfile.dev`. */
const FILE_STEMS = byWord({ dockerfile: "dockerfile containerfile", makefile: "makefile gnumakefile" });

const PROGRAMS = byWord({
  awk: "awk gawk",
  bash: "sh bash zsh dash ksh",
  elixir: "elixir",
  javascript: "node nodejs",
  julia: "julia",
  lua: "lua luajit",
  perl: "perl",
  php: "php",
  powershell: "pwsh powershell",
  python: "python pypy py",
  r: "rscript",
  ruby: "ruby",
  sql: "sqlite psql mysql duckdb",
  typescript: "deno bun tsx ts-node",
});

/** The languages that can be named when the highlighter's own list is out of reach. */
export const HINTED_LANGUAGES = [
  ...new Set([...EXTENSIONS.values(), ...PROGRAMS.values(), ...FILE_NAMES.values(), ...FILE_STEMS.values()]),
  ..."c css go haskell java rust swift yaml".split(" "),
].sort();

export function languageOfPath(path: string): string | undefined {
  const name = baseName(path).toLowerCase();
  const [stem = "", ...suffixes] = name.split(".");
  const extension = suffixes.at(-1);
  // Pi looks it up in a plain object, where `x.constructor` finds a function.
  const known = extension && (EXTENSIONS.get(extension) ?? getLanguageFromPath(name));
  return FILE_NAMES.get(name) ?? (known && typeof known === "string" ? known : FILE_STEMS.get(stem));
}

/** An interpreter by its bare name, with or without a version. */
export function languageOfProgram(program: string): string | undefined {
  return PROGRAMS.get(/^[a-z-]+(?=[\d.]*$)/.exec(program.toLowerCase())?.[0] ?? "");
}

export function languageOfShebang(text: string): string | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]?.split(" ") ?? [];
  return words.map((word) => languageOfProgram(baseName(word))).find(Boolean);
}

function byWord(words: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(words).flatMap(([language, list]) => list.split(" ").map((word) => [word, language])));
}
