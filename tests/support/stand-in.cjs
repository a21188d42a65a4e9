#!/usr/bin/env node
// Stands in for an agent's executable. It says how it was started, then exits with the code that a test leaves for it.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { isatty } = require("node:tty");

const folder = path.dirname(process.argv[1]);
const args = process.argv.slice(2);
const input = isatty(0) ? "" : readFileSync(0, "utf8");
const packetFile = /(?<=If you do not have it, read ).+/.exec(args.at(-1) ?? "")?.[0];
const prompt = packetFile ? readFileSync(packetFile, "utf8") : input || args.at(-1);
const start = { args, input, prompt, packetFile, cwd: process.cwd(), pid: process.pid, env: process.env };
if (existsSync(path.join(folder, "stubborn"))) process.on("SIGTERM", () => console.log("The stand-in will not stop."));
if (isatty(0)) process.stdin.setRawMode(true);
writeFileSync(path.join(folder, "start.json"), JSON.stringify(start));
console.log("The stand-in is running.");

setInterval(() => {
  if (!existsSync(folder)) process.exit(1);
  const order = path.join(folder, "exit");
  const code = existsSync(order) ? readFileSync(order, "utf8") : "";
  if (code !== "") process.exit(Number(code));
}, 20);
