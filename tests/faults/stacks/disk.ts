import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { eventually } from "@agent-continuity/tests/eventually";

const ROOMY = "size=2g";

/** A scratch folder for a store's files. If `small` is asked for and we may mount one, it is a tmpfs that can fill up. */
export class Disk {
  readonly folder = mkdtempSync(path.join(tmpdir(), "faults-"));
  readonly canFill: boolean;

  constructor({ small }: { small: boolean }) {
    this.canFill = small && spawnSync("mount", ["-t", "tmpfs", "-o", ROOMY, "tmpfs", this.folder]).status === 0;
    // Under root, Postgres runs as another user, who must be able to pass through.
    chmodSync(this.folder, 0o711);
  }

  /** Shrinks the disk to what it holds. That fails if a file has grown meanwhile, and is then tried again. */
  async fill(): Promise<void> {
    await eventually(() => {
      const { blocks, bfree, bsize } = statfsSync(this.folder);
      this.#remount(`size=${(blocks - bfree + 16) * bsize}`);
    });
  }

  makeRoom(): void {
    this.#remount(ROOMY);
  }

  remove(): void {
    if (this.canFill) execFileSync("umount", ["--lazy", this.folder]);
    rmSync(this.folder, { recursive: true, force: true });
  }

  #remount(size: string): void {
    execFileSync("mount", ["-o", `remount,${size}`, this.folder], { stdio: "pipe" });
  }
}
