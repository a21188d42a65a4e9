import { jest } from "@jest/globals";
import { whileAnswering } from "./while-answering.ts";

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

test("slow work goes on while the database answers, and the asking ends with it", async () => {
  const ping = jest.fn(async () => {});
  const result = whileAnswering(ping, new Promise((resolve) => setTimeout(resolve, 61_000, "done")));
  await jest.advanceTimersByTimeAsync(120_000);

  expect(await result).toBe("done");
  expect(ping).toHaveBeenCalledTimes(30);
});

test("a refused connection does not end work that has one", async () => {
  const ping = () => Promise.reject(Object.assign(new Error("too many clients"), { severity: "FATAL" }));
  const result = whileAnswering(ping, new Promise((resolve) => setTimeout(resolve, 10_000, "done")));
  await jest.advanceTimersByTimeAsync(10_000);

  expect(await result).toBe("done");
});
