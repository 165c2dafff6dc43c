// What the sample tools tell the model, in the manner of real ones.

const PARAMETERS: Readonly<Record<string, string>> = {
  path: "The file's path, from the working directory or absolute",
  offset: "The line to start at, counted from 1",
  limit: "The most lines or matches to return",
  command: "The shell command to run",
  timeout: "Seconds after which the command is stopped",
  edits: "Replacements, each of an exact and unique piece of the old text",
  content: "The whole new text",
  pattern: "A regular expression",
  glob: "Search only the files that match this, such as src/**/*.ts",
  query: "What to search for. Put a phrase in quotes, and a minus before a word that must not appear",
  site: "Return only pages from this domain",
  recency: "Return only pages from the last day, week, month or year",
  url: "The page's address, with its scheme",
  selector: "A CSS selector that narrows the page to one part",
  depth: "How many links to follow from the first page",
  symbol: "The name of a function, class or variable",
  owner: "The user or organisation that owns the repository, as it appears in the repository's address",
  repo: "The repository's name, without its owner and without a .git at the end",
  title: "A summary in one line, which lists and notifications show",
  body: "The description, in Markdown. Mention people with @ and other issues with #",
  labels: "The names of labels that the repository already has. Ignored without the right to push",
  assignees: "The logins of up to ten people, each of whom must have access to the repository",
  milestone: "The number of an open milestone, which is not the same as its title",
  issue_number: "The number that follows the # in the issue's title and address",
  pull_number: "The number that follows the # in the pull request's title and address",
  head: "The branch with the changes. For a fork, put its owner and a colon before the name",
  base: "The branch that the changes go into, which must exist in this repository",
  draft: "Open it as a draft, which asks nobody for a review and cannot be merged yet",
  merge_method: "One of merge, squash and rebase. The repository's settings may forbid some of them",
  sha: "A branch, a tag or a commit's id. The default is the head of the default branch",
  since: "Return only what changed after this time, given in ISO 8601",
  sort: "The field to order by. The default is the best match first",
  fields: "The fields to return, separated by commas. Fewer fields make a much shorter answer",
  page: "The page of results, counted from 1",
  per_page: "The results on each page, from 1 to 100. The default is 30",
  entities: "Each with a unique name, a type such as person or project, and a list of facts about it",
  types: "Return only entities of these types. The default is all of them",
};

const ON_GITHUB = "Needs a token with access to the repository, and counts towards its hourly limit of requests.";

const DECLARATIONS: Readonly<Record<string, readonly [description: string, parameters: string]>> = {
  read: ["Read a text file or an image. Long files come in pieces.", "path offset limit"],
  bash: ["Run a shell command in the working directory, and return what it prints.", "command timeout"],
  edit: ["Change a file by replacing exact pieces of its text.", "path edits"],
  write: ["Create a file, or replace all of its text.", "path content"],
  grep: ["Search the text of files, and return the matching lines.", "pattern path glob limit"],
  web_search: ["Search the web and return the best pages with excerpts.", "query site recency limit page"],
  web_fetch: ["Fetch a page and return its main text as Markdown.", "url selector offset limit"],
  learn_site: ["Record how a site is laid out, for later visits.", "url depth selector limit"],
  lens_symbols: ["List the symbols that a file defines.", "path pattern"],
  lens_references: ["Find every use of a symbol.", "symbol path glob limit"],
  task_add: ["Add a task to this project's list.", "title body"],
  task_list: ["List this project's open tasks.", "since limit"],
  create_issue: [`Open an issue. ${ON_GITHUB}`, "owner repo title body labels assignees milestone fields"],
  create_pull_request: [
    `Open a pull request. ${ON_GITHUB}`,
    "owner repo title body head base draft labels assignees fields",
  ],
  get_issue: [`Get an issue with its comments. ${ON_GITHUB}`, "owner repo issue_number since fields page per_page"],
  list_commits: [
    `List a branch's commits, newest first. ${ON_GITHUB}`,
    "owner repo sha path since fields page per_page",
  ],
  search_code: [`Search the code of repositories. ${ON_GITHUB}`, "query owner repo path sort fields page per_page"],
  merge_pull_request: [
    `Merge a pull request. ${ON_GITHUB}`,
    "owner repo pull_number merge_method title body sha fields",
  ],
  read_graph: ["Read all that has been remembered, as entities and their relations.", "types since fields limit"],
  create_entities: ["Remember new entities, such as people and projects.", "entities"],
  search_nodes: ["Search what has been remembered, by name, type and facts.", "query types limit"],
  search_pages: ["Search the team's documentation.", "query limit"],
  get_page: ["Get a page of the team's documentation as Markdown.", "url"],
};

/** Undefined for a tool that is not among the samples. */
export function declarationOf(name: string): { description: string; parameters: object } | undefined {
  const [description, names] = DECLARATIONS[name] ?? [];
  if (!description || !names) return undefined;
  const properties = names.split(" ").map((each) => [each, { type: "string", description: PARAMETERS[each] }]);
  return { description, parameters: { type: "object", properties: Object.fromEntries(properties) } };
}
