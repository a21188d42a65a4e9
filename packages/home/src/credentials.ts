import path from "node:path";
import { isObject, readConfigFile, unusableFile, writeConfigFile } from "./config-file.ts";

export interface Credential {
  token: string;
  /** A PEM file with the private certificate authority that the server's certificate comes from. */
  ca_file?: string | undefined;
}

export function credentialsPath(home: string): string {
  return path.join(home, "credentials.json");
}

/** By server URL. They are kept apart from the config, which is safe to show. */
export function readCredentials(home: string): Record<string, Credential> {
  const file = credentialsPath(home);
  const { servers = {} } = readConfigFile(file);
  if (
    !isObject(servers) ||
    !Object.values(servers).every((entry) => isObject(entry) && typeof entry.token === "string")
  ) {
    throw unusableFile(file, "each server must have a token", "Delete the file, and log in again.");
  }
  return servers as Record<string, Credential>;
}

/** Saves a server's credential, or without one forgets it. */
export function saveCredential(home: string, server: string, credential?: Credential): void {
  writeConfigFile(credentialsPath(home), { servers: { ...readCredentials(home), [server]: credential } });
}
