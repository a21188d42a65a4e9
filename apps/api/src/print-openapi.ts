import { openApiDocument } from "./http/openapi.ts";
import { allRoutes } from "./routes/all.ts";

export function printOpenApi(): Promise<void> {
  const text = `${JSON.stringify(openApiDocument(allRoutes), null, 1)}\n`;
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}
