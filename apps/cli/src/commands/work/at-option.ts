import { integer, type Parameter } from "../../parameters.ts";

export const atOption: Parameter<number | undefined> = integer(
  "POSITION",
  "The work at this position of `work list`; by default the latest",
);
