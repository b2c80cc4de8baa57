/**
 * A short name for each project: its folder, with as many of the folders above it as tell it from the others.
 * @param {Iterable<string>} paths
 */
export function projectNames(paths) {
  /** @type {Map<string, string>} */
  const names = new Map();
  let open = [...new Set(paths)].map((path) => ({ path, parts: path.split(/[\\/]/).filter(Boolean) }));
  for (let depth = 1; open.length; depth++) {
    open = [...Map.groupBy(open, ({ parts }) => parts.slice(-depth).join('/')).values()].flatMap((alike) => alike.filter(({ path, parts }) => {
      // The folder comes first and the one that differs next, since the end of a long name is cut off.
      const above = parts.slice(-depth, -1).join('/');
      if (alike.length === 1) names.set(path, above ? `${parts.at(-1)} (${above})` : parts.at(-1) ?? path);
      else if (depth >= parts.length) names.set(path, path);
      return !names.has(path);
    }));
  }
  return names;
}
