/** Inside one of git's own hooks these are set, and would send our commands to another repository or index. */
const REDIRECTING = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|\w+_PATHSPECS|DIFF_OPTS)$/;

/** An environment in which git never prompts, never fetches by itself, and never refreshes the user's index. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name))),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    LC_ALL: "C",
  };
}
