import { bundle } from "../../scripts/bundle.mjs";

await bundle({
  format: "esm",
  entryPoints: { exam: "src/exam/main.ts", continuation: "src/exam/continuation-main.ts" },
});
