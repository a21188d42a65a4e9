// `agent-continuity hook AGENT` comes here without the command line's parser, which takes too long to load.
import { runHook } from "@agent-continuity/capture/live/hook/run-hook";
import { resolveHome } from "@agent-continuity/home/paths";

const [, agent, option, value, ...more] = process.argv.slice(2);
const isPlain = option === undefined || (option === "--home" && value !== undefined && more.length === 0);

if (agent !== undefined && !agent.startsWith("-") && isPlain) void runHook(agent, { home: resolveHome(value) });
else void import("../frame/dispatch.ts").then(({ dispatch }) => dispatch(process.argv.slice(2)));
