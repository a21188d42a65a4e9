function styled(code: number, text: string): string {
  const plain = !process.stdout.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb";
  return plain ? text : `\x1b[${code}m${text}\x1b[0m`;
}

export function bold(text: string): string {
  return styled(1, text);
}

export function dim(text: string): string {
  return styled(2, text);
}
