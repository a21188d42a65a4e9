const PATH_CHARACTERS = /[\p{L}\p{N}_@.~/-]*$/u;
const LONGEST_FOLDER = 500;

/** Whether two paths, which may start from different folders, can be of one file. */
export function mayBeSameFile(one: string, other: string): boolean {
  const [first = "", second = ""] = [one, other].map((path) => `/${path.replace(/^(?:\.{0,2}\/)+/, "")}`);
  return first.endsWith(second) || second.endsWith(first);
}

/** Many files are called `index.js`, so the folders that stand before the name must fit too. */
export function mentionsFile(text: string, path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const pieces = text.split(name);
  return pieces.slice(0, -1).some((piece, index) => {
    const folder = PATH_CHARACTERS.exec(piece.slice(-LONGEST_FOLDER))?.[0] ?? "";
    return mayBeSameFile(folder + name, path) && !/^\w/.test(pieces[index + 1] ?? "");
  });
}
