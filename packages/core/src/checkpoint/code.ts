export interface Passage {
  position: number;
  path: string | null;
  source: "written" | "read";
  text: string;
}
export interface Code {
  passages: Passage[];
  names: [string, number][];
}
export function heedNames(_code: Code, _text: string): void {}
export function keepCode(_code: Code, _from: Omit<Passage, "text">, _text: string): void {}
