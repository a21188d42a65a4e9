import type { VNode } from "preact";

const PATHS = {
  search: "M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10Zm3.6-1.4L14 14",
  chevron: "m6 4 4 4-4 4",
  down: "M8 3v10m-4-4 4 4 4-4",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  check: "m3 8.5 3.5 3.5L13 4.5",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  branch: "M4.5 2v12M11.5 3v1.5c0 4-7 2-7 6.5",
  folder: "M2 3.5h4l1.5 2H14v7H2z",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Logo(): VNode {
  return (
    <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
      <rect width="16" height="16" rx="4" />
      <path d="M3 10.5h3c2.5 0 1.5-5 4-5h3" />
    </svg>
  );
}
