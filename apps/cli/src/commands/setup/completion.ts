import { type Command, type Commands, defineCommand } from "../../command.ts";
import { afterDashes, argument, choice } from "../../parameters.ts";

/** Each script only passes on the words typed so far, so it never goes out of date. With no candidate, files are offered. */
const SCRIPTS = {
  bash: `_agent_continuity() {
  local IFS=$'\\n'
  COMPREPLY=($(agent-continuity completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _agent_continuity agent-continuity`,
  zsh: `_agent_continuity() {
  local -a found
  found=(\${(f)"$(agent-continuity completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _agent_continuity agent-continuity`,
  fish: `function __agent_continuity
  set -l current (commandline -ct)
  set -l found (agent-continuity completion fish -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c agent-continuity -f -a '(__agent_continuity)'`,
};

export function completionOf(commands: Commands): Command {
  return defineCommand({
    summary: "Print the script that completes commands, options and session ids in a shell",
    parameters: {
      shell: argument(choice("SHELL", "Your shell", ["bash", "zsh", "fish"])),
      words: afterDashes("WORD", "For the script's own use: print what the last of these words could be"),
    },
    examples: ['eval "$(agent-continuity completion bash)"', "agent-continuity completion fish | source"],
    async run({ shell, words }, context) {
      if (words.length === 0) return context.print(SCRIPTS[shell]);
      const { completeWords } = await import("../../frame/complete.ts");
      const candidates = await completeWords(words, commands, context);
      if (candidates.length > 0) await context.print(candidates.join("\n"));
    },
  });
}
