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
  workerIdleMemoryLimit: "1500MB",
};
