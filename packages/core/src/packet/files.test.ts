import { type Files, noteChanged } from "../checkpoint/files.ts";
import { filesOf } from "./files.ts";

test.each([
  [70, 2],
  [1000, 1],
])("of %i files, each edited %i times, those that are not listed are counted", (count, rounds) => {
  const files: Files = { changed: [], read: [], forgotten: [], earlier: 0 };
  for (let edit = 0; edit < count * rounds; edit++) noteChanged(files, [`src/${edit % count}.js`], edit + 1);

  const { files_changed, omitted } = filesOf({ files, work: null } as never, 0);
  expect([files_changed.length, omitted]).toEqual([60, [{ files_changed: count - 60 }]]);
});
