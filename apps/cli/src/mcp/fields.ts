// Inputs that several tools take.
import * as z from "zod";

export const project = z.string().optional().describe("A project's name or clone URL; by default this repository");
export const since = z.string().optional().describe("A date, a time, yesterday, or a span such as 3d");
export const user = z.string().optional().describe("Only this person's work");
export const limit = z.number().int().min(1).max(100).default(10);
