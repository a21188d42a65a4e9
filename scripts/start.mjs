// `npm start -- ARGUMENTS`: sets the checkout up, then runs the command line.
import path from "node:path";
import { runNode } from "./run-child.mjs";
import { root, setUp } from "./set-up.mjs";

setUp();
const args = process.argv.length > 2 ? process.argv.slice(2) : ["--help"];
// npm moves to the package's root, but file arguments are relative to where it was called.
process.exitCode = await runNode([path.join(root, "bin/agent-continuity"), ...args], { cwd: process.env.INIT_CWD });
