import { interleave, milliseconds } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Server, type Task } from "../server.ts";

/** Forks of forks, each with a run and a turn of its own. */
export const forks: Group = async (scale) => {
  const server = await Server.start();
  await server.startWorker();
  async function forked(depth: number): Promise<Task> {
    let task = await server.startTask();
    for (let level = 0; level < depth * scale; level++) {
      await server.call(`${task.path}/branches`, { name: `depth-${level}` });
      task = await server.fill(await server.startTask(task.path), 2);
    }
    return task;
  }
  const [shallow, deep] = [await forked(100), await forked(1000)];
  await server.settle();

  async function row(command: string, route: string, atMost: number): Promise<Row> {
    const on = ({ path }: Task) => milliseconds(() => server.call(`${path}/${route}`));
    const times = await interleave({ shallow: on(shallow), deep: on(deep) }, { rounds: 31, warmUp: 10 });
    return {
      measure: `\`${command}\` 1,000 forks deep`,
      ours: ms(times.deep),
      other: `100 deep ${ms(times.shallow)}`,
      ratio: times.deep / times.shallow,
      target: { atMost },
    };
  }
  const rows = [await row("resume", "resume", 2), await row("branch-list", "branches", 10)];
  await server.close();
  return rows;
};
