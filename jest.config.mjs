import { availableParallelism } from "node:os";

export default {
  roots: ["<rootDir>/packages", "<rootDir>/apps", "<rootDir>/tests", "<rootDir>/examples"],
  globalSetup: "<rootDir>/tests/support/global-setup.mjs",
  testMatch: ["**/*.test.ts"],
  modulePathIgnorePatterns: ["/dist/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": [
      "@swc/jest",
      { jsc: { target: "es2023", parser: { syntax: "typescript" }, experimental: { keepImportAttributes: true } } },
    ],
  },
  // No test measures time: this only ends one that hangs.
  testTimeout: 180_000,
  // Most tests wait for processes of their own, which need cores too.
  maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
  workerIdleMemoryLimit: "1500MB",
};
