import type { Profiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';

/**
 * Profiles work that calls the library, which calls back into a game. `library` is the share of samples in the library
 * with no rule on the stack above; `mechanics` in what the rules call of it, such as cascades. The collector's are left out.
 */
export async function shares(work: () => Promise<unknown>): Promise<Record<'library' | 'rules' | 'mechanics', number>> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  await work();
  const { nodes } = (await session.post('Profiler.stop')).profile;
  session.disconnect();

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const hits = { outside: 0, library: 0, rules: 0, mechanics: 0 };
  const visit = (node: Profiler.ProfileNode, caller: keyof typeof hits): void => {
    const { url } = node.callFrame;
    let part = caller;
    if (url.includes('/dist/')) part = caller === 'outside' || caller === 'library' ? 'library' : 'mechanics';
    else if (url === import.meta.url && caller !== 'outside') part = 'rules';
    hits[part] += node.hitCount ?? 0;
    for (const child of node.children ?? []) visit(byId.get(child)!, part);
  };
  visit(nodes[0]!, 'outside');
  const total = hits.library + hits.rules + hits.mechanics;
  return { library: hits.library / total, rules: hits.rules / total, mechanics: hits.mechanics / total };
}
