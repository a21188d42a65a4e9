import type { VNode } from "preact";

interface Props {
  label: string;
  value: string | undefined;
  /** Each value with its words. The empty value stands for none. */
  options: (readonly [string, string])[];
  onChoose: (value: string | undefined) => void;
}

/** A value from the address is offered even if the options lack it. */
export function Select({ label, value = "", options, onChoose }: Props): VNode {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={(event) => onChoose(event.currentTarget.value || undefined)}>
      {all.map(([each, words]) => (
        <option key={each} value={each}>
          {words}
        </option>
      ))}
    </select>
  );
}
