#!/usr/bin/env node
// Stands in for an agent's executable. It says how it was started, then exits with the code that a test leaves for it.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const path = require("node:path");

const folder = process.env.STAND_IN_FOLDER;
const args = process.argv.slice(2);
const input = readFileSync(0, "utf8");
const packetFile = /(?<=If you do not have it, read ).+/.exec(args.at(-1) ?? "")?.[0];
const prompt = packetFile ? readFileSync(packetFile, "utf8") : input || args.at(-1);
const start = { args, input, prompt, packetFile, cwd: process.cwd() };
writeFileSync(path.join(folder, "start.json"), JSON.stringify(start));
console.log("The stand-in is running.");

setInterval(() => {
  if (!existsSync(folder)) process.exit(1);
  const order = path.join(folder, "exit");
  const code = existsSync(order) ? readFileSync(order, "utf8") : "";
  if (code !== "") process.exit(Number(code));
}, 20);
